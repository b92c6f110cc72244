---
- name: Remove the guests' directory
  layercost.lab.owned_directory:
    path: "{{ layercost_data_dir }}/layercost-toys"
    state: absent
