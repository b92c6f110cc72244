---
# For the playbook provision, before anything is installed.
- name: Check that KVM works
  ansible.builtin.include_role:
    name: layercost.lab.host_kvm
    tasks_from: check
