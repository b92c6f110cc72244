---
- name: Check the booted guest
  ansible.builtin.raw: "{{ guest_rancheros_guest | layercost.lab.guest_finish(__guest_rancheros_catalogue) }}"
  become: true
  changed_when: false
