---
- name: Convert the image and make the seed, on the controller
  layercost.lab.guest_media:
    blueprint: "{{ __guest_blueprint }}"
    format: vmdk
    cache_dir: "{{ guest_cache_dir }}"
  register: __host_esxi_media

- name: Check that new disks fit, while the old guest is still there
  layercost.lab.provider_call:
    provider: esxi
    call: check_room
    desired:
      settings: "{{ guest_info.settings }}"
      media: "{{ __host_esxi_media }}"
  delegate_to: "{{ guest_host }}"

- name: Remove the old guest
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: remove_old

- name: Make the guest, with its disks and its system's config
  layercost.lab.provider_call:
    provider: esxi
    call: create_guest
    desired:
      settings: "{{ guest_info.settings }}"
      blueprint: "{{ __guest_blueprint }}"
      media: "{{ __host_esxi_media }}"
      creation_hash: "{{ __host_esxi_creation_hash }}"
  delegate_to: "{{ guest_host }}"
