---
# For the playbook teardown.
- name: Remove the switch, the NAT and the guests' directory
  ansible.builtin.include_role:
    name: layercost.lab.host_hyperv
  vars:
    host_hyperv_state: absent
