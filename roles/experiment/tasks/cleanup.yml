---
# Hosts of one machine share a lease, so they take turns.
- name: Remove what trials left
  layercost.lab.host_cleanup:
    ended_run: "{{ experiment_ended_run }}"
  register: experiment_cleanup
  throttle: 1
