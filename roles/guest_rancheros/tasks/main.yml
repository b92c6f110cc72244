---
- name: Warn about a system that has ended
  layercost.lab.display:
    msg: "{{ guest_rancheros_guest.name }}: {{ __guest_rancheros_catalogue[guest_rancheros_guest.os].ended }}"
    warning: true
  when: __guest_rancheros_catalogue[guest_rancheros_guest.os].ended is defined

- name: Provide the image on the controller
  layercost.lab.guest_image:
    guest: "{{ guest_rancheros_guest }}"
    catalogue: "{{ __guest_rancheros_catalogue }}"
    mirror: "{{ guest_rancheros_mirrors[guest_rancheros_guest.os] | default('') }}"
  register: __guest_rancheros_provided

- name: Draw the blueprint
  ansible.builtin.set_fact:
    guest_rancheros_blueprint: >-
      {{ guest_rancheros_guest | layercost.lab.guest_blueprint(__guest_rancheros_catalogue, __guest_rancheros_provided.images) }}
  no_log: true
