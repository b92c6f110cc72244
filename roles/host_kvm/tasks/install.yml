---
- name: Find out the distribution
  ansible.builtin.setup:
    gather_subset: ["!all", "!min", distribution, pkg_mgr]
  when: ansible_facts['os_family'] is undefined or ansible_facts['pkg_mgr'] is undefined

- name: Check that the role can install here
  ansible.builtin.assert:
    that: ansible_facts['os_family'] in ['Debian', 'RedHat']
    fail_msg: >-
      {{ inventory_hostname }} runs {{ ansible_facts['distribution'] }}, and lacks these parts of libvirt and its tools:
      {{ __host_kvm_found.missing | join(', ') }}. The role installs only on Debian, Ubuntu and the RHEL family, so install them yourself.
    quiet: true

- name: Install the packages with apt
  ansible.builtin.apt:
    name: "{{ __host_kvm_packages }}"
    update_cache: true
    install_recommends: false
    fail_on_autoremove: true
  register: __host_kvm_installed
  # Check mode does not update the index, which a new host may lack.
  failed_when: __host_kvm_installed is failed and not ansible_check_mode
  changed_when: __host_kvm_installed is changed or ansible_check_mode
  when: ansible_facts['os_family'] == 'Debian'

- name: Install the packages with dnf
  ansible.builtin.dnf:
    name: "{{ __host_kvm_packages }}"
    install_weak_deps: false
  when: ansible_facts['os_family'] == 'RedHat'

- name: Note whether libvirt came with them
  ansible.builtin.set_fact:
    __host_kvm_is_new: "{{ 'daemon' in __host_kvm_found.missing }}"

- name: See what the host has now
  ansible.builtin.import_tasks: look.yml
