---
- name: Ask for the same guest again
  ansible.builtin.include_role:
    name: layercost.lab.guest

- name: Check that nothing was due
  ansible.builtin.assert:
    that: not (__guest_needs_disks or __guest_needs_definition or guest_info.contents is none or __guest_step is changed)
    fail_msg: >-
      A second run changed the guest. New disks: {{ __guest_needs_disks }}. New definition: {{ __guest_needs_definition }}.
      Settings that the hypervisor reports differently: {{ guest_info.differences | join(', ') or 'none' }}.
    quiet: true

- name: Look at its boot
  ansible.builtin.import_tasks: ../same_boot.yml
