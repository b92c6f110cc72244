---
- name: Check that the controller is another machine
  ansible.builtin.assert:
    that: ansible_connection not in ['local', 'ansible.builtin.local']
    fail_msg: >-
      {{ inventory_hostname }} is the controller, which the lab never reboots.
      Reboot it into {{ __host_xen_titles[__host_xen_next] }} yourself, and run this again.
    quiet: true

- name: Say that the host would reboot
  ansible.builtin.debug:
    msg: "{{ inventory_hostname }} would reboot into {{ __host_xen_titles[__host_xen_next] }}."
  changed_when: true
  when: ansible_check_mode

- name: Reboot into {{ __host_xen_titles[__host_xen_next] }}
  when: not ansible_check_mode
  block:
    - name: Choose it for one boot
      layercost.lab.xen_grub:
        state: "{{ __host_xen_next }}"
        state_dir: "{{ __host_xen_state_dir }}"

    - name: Reboot, and wait for the host
      ansible.builtin.reboot:
        msg: layercost.lab boots {{ __host_xen_titles[__host_xen_next] }}.
        reboot_timeout: "{{ host_xen_reboot_timeout }}"
      register: __host_xen_reboot
      failed_when: false

    - name: Check that it is back
      ansible.builtin.assert:
        that: __host_xen_reboot.rebooted | default(false) and __host_xen_reboot.msg is undefined
        fail_msg: >-
          {{ inventory_hostname }} did not come back from booting {{ __host_xen_titles[__host_xen_next] }}: {{ __host_xen_reboot.msg | default('') }}
          See its console.
          That entry was chosen for one boot, so a power cycle starts the default again, unless a warning above says otherwise.
          If the machine is only slow, raise host_xen_reboot_timeout.
        quiet: true

    - name: Take the choice back, where GRUB could not
      layercost.lab.xen_grub:
        state: unselected
        state_dir: "{{ __host_xen_state_dir }}"
