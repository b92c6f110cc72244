---
- name: Remove the KVM lab, with whatever a failed test left in it
  hosts: kvm_lab
  gather_facts: false
  become: true
  roles:
    - role: layercost.lab.local_lab
      local_lab_state: absent
  post_tasks:
    - name: Remove the namespaces of clients, which a run leaves for the playbook teardown
      ansible.builtin.command:
        argv: [umount, "{{ item }}"]
      with_fileglob: "{{ layercost_lease_dir }}/layercost-client-*"
      changed_when: true
      when: inventory_hostname == 'kvm1'

    - name: Remove its directories
      layercost.lab.owned_directory:
        path: "{{ item }}"
        state: absent
      loop: ["{{ kvm_lab_dir }}", "{{ layercost_lease_dir }}"]
      when: inventory_hostname == 'kvm1'
