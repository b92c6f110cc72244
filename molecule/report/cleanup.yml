---
- name: Remove the results
  hosts: local
  gather_facts: false
  tasks:
    - name: Remove their directory
      ansible.builtin.file:
        path: "{{ layercost_data_dir }}/reports"
        state: absent
