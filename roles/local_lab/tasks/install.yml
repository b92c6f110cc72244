---
- name: Find out the package manager
  ansible.builtin.setup:
    gather_subset: ["!all", "!min", pkg_mgr]

- name: Check that the role can install here
  ansible.builtin.assert:
    that: ansible_facts['pkg_mgr'] == 'apt'
    fail_msg: >-
      The local lab needs {{ __local_lab_found.missing | join(', ') }}.
      It installs programs only on Debian and Ubuntu, so install these yourself.
    quiet: true

- name: Note which of the system's daemons start at boot
  ansible.builtin.find: &boot_links
    paths: [/etc]
    patterns: "{{ __local_lab_boot_links }}"
    file_type: link
    recurse: true
    depth: 4
  register: __local_lab_links_before

# Check mode does not update the index, which a new machine may lack.
- name: Say what check mode would install
  ansible.builtin.debug:
    msg: Would install {{ __local_lab_found.missing | join(', ') }}.
  changed_when: true
  when: ansible_check_mode

- name: Install without starting a daemon or removing a package
  when: not ansible_check_mode
  # The lab's hosts are one machine, with one package database and one policy-rc.d.
  throttle: 1
  module_defaults:
    ansible.builtin.apt:
      policy_rc_d: 101
      fail_on_autoremove: true
      install_recommends: false
  block:
    - name: Install the packages
      ansible.builtin.apt:
        name: "{{ __local_lab_found.missing | intersect(__local_lab_packages) | map('extract', __local_lab_packages) | flatten | unique }}"
        update_cache: true

    # docker.io only recommends AppArmor's parser, without which no container starts under such a kernel.
    - name: See whether the kernel has AppArmor on
      ansible.builtin.stat:
        path: /sys/kernel/security/apparmor
      register: __local_lab_apparmor

    - name: Install its parser beside a new Docker
      ansible.builtin.apt:
        name: apparmor
      when: __local_lab_apparmor.stat.exists and 'dockerd' in __local_lab_found.missing

    - name: Look for the Docker client again
      layercost.lab.program_info:
        names: "{{ __local_lab_found.missing | intersect(['docker']) }}"
      register: __local_lab_client

    - name: Install the client, which has its own package since Debian 13
      ansible.builtin.apt:
        name: docker-cli
      when: __local_lab_client.missing is truthy

    - name: Complete libvirt
      when: __local_lab_found.missing | intersect(['libvirtd', 'virtlogd']) is truthy
      block:
        - name: See how this release splits it
          ansible.builtin.command: apt-cache pkgnames libvirt-daemon-
          register: __local_lab_offered
          changed_when: false

        - name: Install the parts that have their own packages
          ansible.builtin.apt:
            name: "{{ __local_lab_libvirt_parts | intersect(__local_lab_offered.stdout_lines) }}"

  always:
    - name: See which of them start at boot now
      ansible.builtin.find: *boot_links
      register: __local_lab_links_after

    - name: Disable the daemons that the packages enabled
      ansible.builtin.file:
        path: "{{ item }}"
        state: absent
      loop: "{{ __local_lab_links_after.files | map(attribute='path') | difference(__local_lab_links_before.files | map(attribute='path')) }}"
