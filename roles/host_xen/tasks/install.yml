---
- name: See what the host has
  ansible.builtin.import_tasks: look.yml

- name: Install what is missing
  when: __host_xen_found.missing is truthy
  block:
    - name: Check that nobody would be disturbed without consent
      ansible.builtin.assert:
        that: __host_xen_found.other_workloads is falsy or layercost_allow_disruption | default(false) | bool
        fail_msg: >-
          {{ inventory_hostname }} runs {{ __host_xen_found.other_workloads | join(', ') }}.
          libvirt changes the firewall when it starts, which can cut them off the network.
          Set layercost_allow_disruption to true to go on.
        quiet: true

    - name: Keep the packages from making Xen the default
      layercost.lab.xen_grub:
        state: guarded
        state_dir: "{{ __host_xen_state_dir }}"

    - name: Install the packages
      ansible.builtin.apt:
        name: "{{ __host_xen_found.missing }}"
        update_cache: true
        install_recommends: false
        fail_on_autoremove: true
      register: __host_xen_installed
      # Check mode does not update the index, which a new host may lack.
      failed_when: __host_xen_installed is failed and not ansible_check_mode
      changed_when: __host_xen_installed is changed or ansible_check_mode

- name: Give dom0 its memory and CPUs in Xen's boot entry
  ansible.builtin.import_tasks: configure.yml
