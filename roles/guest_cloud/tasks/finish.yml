---
- name: Finish the booted guest
  ansible.builtin.raw: "{{ guest_cloud_guest | layercost.lab.guest_finish(__guest_cloud_catalogue) }}"
  become: true
  changed_when: true
