---
- name: Remove the guests, their directory and their network
  layercost.lab.xen_resources:
    data_dir: "{{ __host_xen_data_dir }}"
    state: absent

- name: Take the lab's rule out of AppArmor
  ansible.builtin.import_tasks: apparmor.yml

- name: Restore the boot configuration
  layercost.lab.xen_grub: &restore
    state: absent
    state_dir: "{{ __host_xen_state_dir }}"
  register: __host_xen_restored

- name: Say that Xen still runs
  layercost.lab.display:
    msg: >-
      {{ inventory_hostname }} boots what it did before, but runs Xen until then.
      Reboot it, or run this again with layercost_allow_reboot.
    warning: true
  when: __host_xen_restored.must_leave_xen and not __host_xen_may_reboot

- name: Leave Xen
  when: __host_xen_restored.must_leave_xen and __host_xen_may_reboot
  block:
    - name: Reboot
      ansible.builtin.include_tasks: reboot.yml
      vars:
        __host_xen_next: linux

    - name: Remove the record of the boot configuration
      layercost.lab.xen_grub: *restore
      register: __host_xen_left

    - name: Check that Xen is gone
      ansible.builtin.assert:
        that: not __host_xen_left.must_leave_xen or ansible_check_mode
        fail_msg: "{{ inventory_hostname }} was told to boot plain Linux, and came back with Xen. Choose the entry at its console."
        quiet: true
