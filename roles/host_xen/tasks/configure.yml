---
- name: Bring Xen's boot entry up to date
  layercost.lab.xen_grub:
    state: present
    options: "{{ __host_xen_found.options }}"
    state_dir: "{{ __host_xen_state_dir }}"
