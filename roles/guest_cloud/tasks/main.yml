---
- name: Warn about a system that has ended
  layercost.lab.display:
    msg: "{{ guest_cloud_guest.name }}: {{ __guest_cloud_catalogue[guest_cloud_guest.os].ended }}"
    warning: true
  when: __guest_cloud_catalogue[guest_cloud_guest.os].ended is defined

- name: Provide the image on the controller
  layercost.lab.guest_image:
    guest: "{{ guest_cloud_guest }}"
    catalogue: "{{ __guest_cloud_catalogue }}"
    mirror: "{{ guest_cloud_mirrors[guest_cloud_guest.os] | default('') }}"
  register: __guest_cloud_provided

- name: Build the image on the controller
  ansible.builtin.include_tasks: build.yml
  when: __guest_cloud_provided.build

- name: Draw the blueprint
  ansible.builtin.set_fact:
    guest_cloud_blueprint: >-
      {{ guest_cloud_guest | layercost.lab.guest_blueprint(__guest_cloud_catalogue, __guest_cloud_images) }}
  vars:
    __guest_cloud_images: "{{ __guest_cloud_built if __guest_cloud_provided.build else __guest_cloud_provided.images }}"
  no_log: true
