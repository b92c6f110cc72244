---
- name: Check that Xen is installed
  ansible.builtin.assert:
    that: host_xen_boot == 'linux' or __host_xen_found.missing is falsy or ansible_check_mode
    fail_msg: "{{ inventory_hostname }} lacks {{ __host_xen_found.missing | join(', ') }}. Run the playbook provision."
    quiet: true

- name: Check that the host may be rebooted
  ansible.builtin.assert:
    that: __host_xen_may_reboot
    fail_msg: >-
      {{ inventory_hostname }} runs {{ __host_xen_running }}, and must boot {{ __host_xen_titles[host_xen_boot] }}.
      Set layercost_allow_reboot to true, or run `layercost-boot {{ host_xen_boot }} && reboot` there as root.
    quiet: true

- name: Give Xen's entry the present settings
  ansible.builtin.import_tasks: configure.yml
  when: host_xen_boot == 'xen'

- name: Reboot
  ansible.builtin.import_tasks: reboot.yml
  vars:
    __host_xen_next: "{{ host_xen_boot }}"

- name: Check the outcome
  when: not ansible_check_mode
  block:
    - name: See what runs now
      ansible.builtin.import_tasks: look.yml

    - name: Check that it is what was chosen
      ansible.builtin.assert:
        that: __host_xen_has_booted
        fail_msg: >-
          {{ inventory_hostname }} was told to boot {{ __host_xen_titles[host_xen_boot] }}, and came back with {{ __host_xen_running }}.
          Either that crashed as it started and the machine fell back to its default, or it does not boot through this system's GRUB.
          Run `layercost-boot {{ host_xen_boot }} && reboot` there as root, and watch its console.
        quiet: true
