---
- name: Remove the made-up machine and its record
  hosts: local
  gather_facts: false
  become: true
  tasks:
    - name: Remove their directories
      layercost.lab.owned_directory:
        path: "{{ item }}"
        state: absent
      loop: ["{{ layercost_data_dir }}/layercost-tree", "{{ layercost_state_dir }}/layercost-tuning"]
