---
- name: Warn of a guest that cannot look up names
  layercost.lab.display:
    msg: "{{ inventory_hostname }} has no guest_dns, and the NAT of {{ guest_host }} has no DNS server. It can install no packages."
    warning: true
  when: guest_info.settings.network == 'nat' and guest_info.settings.dns is falsy

- name: Convert the image to VHDX, and make the seed
  layercost.lab.guest_media:
    blueprint: "{{ __guest_blueprint }}"
    format: vhdx
    cache_dir: "{{ guest_cache_dir }}"
  register: __host_hyperv_media

- name: Look for the image on the host
  layercost.lab.hyperv_image:
    sha256: "{{ __host_hyperv_media.disk.sha256 }}"
  delegate_to: "{{ guest_host }}"
  register: __host_hyperv_image

- name: Put the image on the host
  when: not __host_hyperv_image.exists
  # Guests of one system share the file.
  throttle: 1
  block:
    - name: Upload the image
      ansible.windows.win_copy:
        src: "{{ __host_hyperv_media.disk.path }}"
        dest: "{{ __host_hyperv_image.upload }}"
      delegate_to: "{{ guest_host }}"
      become: false

    - name: Check the upload
      layercost.lab.hyperv_image:
        sha256: "{{ __host_hyperv_media.disk.sha256 }}"
        is_uploaded: true
      delegate_to: "{{ guest_host }}"

- name: Check that new disks fit, while the old guest is still there
  layercost.lab.hyperv_disks: &disks
    sha256: "{{ __host_hyperv_media.disk.sha256 }}"
    system_size: "{{ guest_info.settings.system_disk_size }}"
    data_size: "{{ guest_info.settings.disk_size }}"
  delegate_to: "{{ guest_host }}"
  check_mode: true
  changed_when: false
  when: guest_info.power != 'absent'

- name: Remove the old guest
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: remove_old

- name: Make the disks
  layercost.lab.hyperv_disks: *disks
  delegate_to: "{{ guest_host }}"

- name: Upload the seed
  ansible.windows.win_copy:
    src: "{{ __host_hyperv_media.seed.path }}"
    dest: "{{ guest_info.places.seed }}"
  delegate_to: "{{ guest_host }}"
  become: false
  when: __host_hyperv_media.seed is not none
