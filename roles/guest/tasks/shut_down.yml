---
# For the providers' roles, before they change what a hypervisor can change only while the guest is off.
- name: Shut the guest down
  ansible.builtin.import_tasks: control.yml
  vars:
    __guest_operation: shut_down
