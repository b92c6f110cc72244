---
- name: Check that Xen runs with the settings that the plan records
  ansible.builtin.assert:
    that: not __host_xen_found.is_stale
    fail_msg: >-
      {{ inventory_hostname }} runs Xen, but was not booted with {{ __host_xen_found.options | join(' ') }}.
      Run `layercost-boot xen && reboot` there as root, and try again.
    quiet: true

- name: Take back a choice of Xen that was made by hand, where GRUB could not
  layercost.lab.xen_grub:
    state: unselected
    state_dir: "{{ __host_xen_state_dir }}"

- name: Let libvirt start Xen's QEMU
  ansible.builtin.import_tasks: apparmor.yml

- name: Bring up libvirt's Xen driver
  when: __host_xen_found.unreachable_reason is truthy
  block:
    # It loads the driver only as it starts. Guests outlive that.
    - name: Restart libvirt
      ansible.builtin.service:
        name: libvirtd
        state: restarted

    - name: Ask it again
      ansible.builtin.include_tasks: look.yml

    - name: Check that it answers
      ansible.builtin.assert:
        that: __host_xen_found.unreachable_reason is falsy or ansible_check_mode
        fail_msg: Xen runs, but libvirt's driver for it does not. See `journalctl -u libvirtd`. {{ __host_xen_found.unreachable_reason }}
        quiet: true

- name: Provide the guests' directory and network
  layercost.lab.xen_resources:
    data_dir: "{{ __host_xen_data_dir }}"
    network: "{{ host_xen_network }}"
    bridge: "{{ host_xen_bridge }}"
    subnet: "{{ host_xen_subnet }}"
  when: __host_xen_found.unreachable_reason is falsy
