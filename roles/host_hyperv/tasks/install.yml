---
- name: Install the feature and its cmdlets
  ansible.windows.win_feature:
    name: [Hyper-V, Hyper-V-PowerShell]
  become: false
  register: __host_hyperv_feature
  when: __host_hyperv_before.needs_feature

- name: Boot the hypervisor
  when:
    - __host_hyperv_before.needs_reboot or __host_hyperv_feature.reboot_required
    - not ansible_check_mode
  block:
    - name: Check that the host may be rebooted
      ansible.builtin.assert:
        that: layercost_allow_reboot | default(false) | bool
        fail_msg: >-
          Hyper-V is installed on {{ inventory_hostname }}, and starts at its next boot.
          Reboot it and run this again, or set layercost_allow_reboot to true.
        quiet: true

    - name: Reboot
      ansible.windows.win_reboot:
        msg: layercost.lab installed Hyper-V.
        # Windows starts twice.
        reboot_timeout: 1800
      become: false
