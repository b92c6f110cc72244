---
# For the providers' roles. Compares the guest with __guest_wanted, which has:
#   creation_hash  of all that the guest reads only at its first boot
#   definition     a text that changes when the guest must be defined again
#   disk_settings  the settings whose change needs new disks
- name: Decide what is due
  ansible.builtin.set_fact:
    __guest_needs_disks: >-
      {{ guest_info.creation_hash != __guest_wanted.creation_hash
         or guest_info.differences | intersect(__guest_wanted.disk_settings) is truthy }}
    __guest_needs_definition: "{{ guest_info.definition != __guest_wanted.definition or guest_info.differences is truthy }}"
    __guest_is_unfinished: "{{ guest_info.contents is none }}"

- name: Say that the guest would change
  layercost.lab.display:
    msg: "{{ inventory_hostname }} would be {{ 'made anew' if __guest_needs_disks else 'restarted with its new settings' }}."
  changed_when: true
  when: ansible_check_mode and (__guest_needs_disks or __guest_needs_definition)
