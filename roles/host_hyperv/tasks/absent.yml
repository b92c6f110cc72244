---
- name: Remove the switch, the NAT and the guests' directory
  layercost.lab.hyperv_host:
    state: absent
