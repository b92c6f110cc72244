---
- name: Remove the scenario's lab
  hosts: own_lab
  gather_facts: false
  become: true
  roles:
    - role: layercost.lab.local_lab
      local_lab_state: absent
  post_tasks:
    - name: Remove a pool that a failed test left
      layercost.lab.owned_directory:
        path: "{{ layercost_data_dir }}"
        state: absent
      when: inventory_hostname == 'hypervisor'
