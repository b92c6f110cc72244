---
- name: Decide what is due
  ansible.builtin.set_fact:
    __guest_needs_disks: "{{ guest_info.creation_hash != __guest_creation_hash or 'disk_size' in guest_info.differences }}"
    __guest_needs_definition: "{{ guest_info.definition != __guest_domain_xml or guest_info.differences is truthy }}"
    __guest_is_unfinished: "{{ guest_info.contents is none }}"

- name: Make the disks and define the domain
  ansible.builtin.include_tasks: change.yml
  when: __guest_needs_disks or __guest_needs_definition
