---
- name: Provide each guest's image and config
  hosts: guest_configs
  gather_facts: false
  tasks:
    - name: Run the role of the guest's system
      ansible.builtin.include_role:
        name: layercost.lab.{{ system_role }}
      vars:
        guest_alpine_guest: "{{ guest }}"
        guest_alpine_mirrors: "{{ mirrors }}"
        guest_cloud_guest: "{{ guest }}"
        guest_cloud_mirrors: "{{ mirrors }}"
        guest_coreos_guest: "{{ guest }}"
        guest_coreos_mirrors: "{{ mirrors }}"

    - name: Keep the role's blueprint for the tests
      ansible.builtin.copy:
        content: "{{ lookup('ansible.builtin.vars', system_role ~ '_blueprint') | to_json }}"
        dest: "{{ directory }}/{{ inventory_hostname }}.json"
        mode: "0600"
