---
# For the playbook teardown.
- name: Remove the pool, the network and the firewall rules
  ansible.builtin.include_role:
    name: layercost.lab.host_kvm
  vars:
    host_kvm_state: absent
