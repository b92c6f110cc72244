---
- name: Check the booted guest
  ansible.builtin.raw: "{{ guest_coreos_guest | layercost.lab.guest_finish(__guest_coreos_catalogue) }}"
  become: true
  changed_when: false
