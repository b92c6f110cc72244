---
- name: Finish the booted guest
  ansible.builtin.raw: "{{ guest_alpine_guest | layercost.lab.guest_finish(__guest_alpine_catalogue) }}"
  become: true
  changed_when: true
