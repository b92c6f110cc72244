---
- name: Make a KVM host
  hosts: hypervisor
  gather_facts: false
  become: true
  roles:
    - layercost.lab.host_kvm
  post_tasks:
    - name: Keep the role's fact for the tests
      ansible.builtin.copy:
        content: "{{ host_kvm_hypervisor | to_json }}"
        dest: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/hypervisor.json"
        mode: "0600"
