---
# Hosts of one machine share a lease, so they take turns.
- name: Remove what trials left
  layercost.lab.host_cleanup:
  register: experiment_cleanup
  throttle: 1
