---
# For the playbook provision, under plain Linux, before the first stage.
- name: Install Xen, and leave the default boot as it is
  ansible.builtin.include_role:
    name: layercost.lab.host_xen
    tasks_from: install
