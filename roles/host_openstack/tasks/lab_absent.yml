---
# For the playbook teardown.
- name: Remove the lab's groups from the project
  ansible.builtin.include_role:
    name: layercost.lab.host_openstack
  vars:
    host_openstack_state: absent
