---
- name: Provide the image on the controller
  layercost.lab.guest_image:
    guest: "{{ guest_coreos_guest }}"
    catalogue: "{{ __guest_coreos_catalogue }}"
    mirror: "{{ guest_coreos_mirrors[guest_coreos_guest.os] | default('') }}"
  register: __guest_coreos_provided

- name: Draw the blueprint
  ansible.builtin.set_fact:
    guest_coreos_blueprint: >-
      {{ guest_coreos_guest | layercost.lab.guest_blueprint(__guest_coreos_catalogue, __guest_coreos_provided.images) }}
  no_log: true
