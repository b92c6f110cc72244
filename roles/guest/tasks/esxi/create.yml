---
- name: Convert the image and make the seed, on the controller
  layercost.lab.guest_media:
    blueprint: "{{ __guest_blueprint }}"
    format: vmdk
    cache_dir: "{{ guest_cache_dir }}"
  register: __guest_esxi_media

- name: Check that new disks fit, while the old guest is still there
  layercost.lab.esxi_guest:
    operation: check_room
    settings: "{{ guest_info.settings }}"
    media: "{{ __guest_esxi_media }}"
  delegate_to: "{{ guest_host }}"

- name: Note that no whole guest is left from here on
  ansible.builtin.set_fact:
    __guest_is_unfinished: true

- name: Remove the old guest
  layercost.lab.guest_removal:
  delegate_to: "{{ guest_host }}"

- name: Forget the host key of a prepared image
  ansible.builtin.file:
    path: "{{ __guest_access.known_hosts }}"
    state: absent
  delegate_to: localhost
  become: false
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  when: guest_info.system.is_prepared

- name: Make the guest, with its disks and its system's config
  layercost.lab.esxi_guest:
    operation: create
    settings: "{{ guest_info.settings }}"
    blueprint: "{{ __guest_blueprint }}"
    media: "{{ __guest_esxi_media }}"
    creation_hash: "{{ __guest_esxi_creation_hash }}"
  delegate_to: "{{ guest_host }}"
