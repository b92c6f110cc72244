---
- name: Provide the image on the controller
  layercost.lab.guest_image:
    guest: "{{ guest_alpine_guest }}"
    catalogue: "{{ __guest_alpine_catalogue }}"
    mirror: "{{ guest_alpine_mirrors[guest_alpine_guest.os] | default('') }}"
  register: __guest_alpine_provided

- name: Draw the blueprint
  ansible.builtin.set_fact:
    guest_alpine_blueprint: >-
      {{ guest_alpine_guest | layercost.lab.guest_blueprint(__guest_alpine_catalogue, __guest_alpine_provided.images) }}
  no_log: true
