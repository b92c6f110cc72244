---
# For the roles of the providers that use libvirt. Takes __guest_default_template.
- name: Compare the guest with what it should be
  ansible.builtin.import_tasks: decide.yml
  vars:
    __guest_wanted:
      creation_hash: "{{ __guest_creation_hash }}"
      definition: "{{ __guest_domain_xml }}"
      disk_settings: [disk_size]

- name: Make the disks and define the domain
  ansible.builtin.include_tasks: libvirt/change.yml
  when: (__guest_needs_disks or __guest_needs_definition) and not ansible_check_mode
