---
- name: Remove the jail's directory
  layercost.lab.owned_directory:
    path: "{{ experiment_cleanup.host.state_dir }}/layercost-jail"
    state: absent
