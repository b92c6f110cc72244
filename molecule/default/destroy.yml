---
- name: Remove the shared lab
  hosts: lab_local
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
      when: inventory_hostname == 'local'

    - name: Remove the tests' directories
      layercost.lab.owned_directory:
        path: "{{ item }}"
        state: absent
      loop: "{{ [layercost_data_dir, layercost_state_dir, layercost_lease_dir] | unique }}"
      when: inventory_hostname == 'local'
