---
- name: Check that libvirt may be started
  when: __host_kvm_found.stopped
  block:
    - name: Check that the system's libvirt would answer at the URI
      ansible.builtin.assert:
        # In check mode, local_lab has started none.
        that: host_kvm_uri == 'qemu:///system' or (ansible_check_mode and host_kvm_netns is truthy)
        fail_msg: >-
          No libvirt answers at {{ host_kvm_uri }}, and the role starts only the system's.
          {{ 'Run the role local_lab with local_lab_libvirt set to true.' if host_kvm_netns else 'Start it yourself.' }}
          {{ __host_kvm_found.unreachable_reason }}
        quiet: true

    - name: Check that nobody would be disturbed without consent
      ansible.builtin.assert:
        that: host_kvm_uri != 'qemu:///system' or __host_kvm_found.other_workloads is falsy or host_kvm_allow_disruption | bool
        fail_msg: >-
          {{ inventory_hostname }} runs {{ __host_kvm_found.other_workloads | join(', ') }}.
          libvirt changes the firewall when it starts, which can cut them off the network.
          Set layercost_allow_disruption to true to go on.
        quiet: true

- name: Install the missing parts
  ansible.builtin.include_tasks: install.yml
  when: __host_kvm_found.missing is truthy

- name: Start libvirt
  ansible.builtin.include_tasks: start.yml
  when: __host_kvm_found.stopped and __host_kvm_found.services is truthy

- name: Check the outcome
  when: not ansible_check_mode
  block:
    - name: Check that libvirt answers
      ansible.builtin.assert:
        that: __host_kvm_found.answers
        fail_msg: >-
          No libvirt answers at {{ host_kvm_uri }}; the system's logs to `journalctl -u libvirtd -u virtqemud`.
          {{ __host_kvm_found.unreachable_reason | default('') }}
        quiet: true

    - name: Check that nothing is missing any more
      ansible.builtin.assert:
        that: __host_kvm_found.missing is falsy
        fail_msg: The packages are installed, but {{ inventory_hostname }} still lacks {{ __host_kvm_found.missing | join(', ') }}.
        quiet: true

    - name: Stop if this libvirt does not offer KVM, or warn
      ansible.builtin.include_tasks: emulation.yml
      vars:
        __host_kvm_obstacle: "{{ __host_kvm_found.obstacle }}"
      when: __host_kvm_found.obstacle is truthy
