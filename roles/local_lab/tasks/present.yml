---
- name: Check that the host has an address
  ansible.builtin.assert:
    that: local_lab_address is truthy
    fail_msg: Set layercost_lab_address (or local_lab_address) for {{ inventory_hostname }}.
    quiet: true

- name: Check that storage drivers come with Docker
  ansible.builtin.assert:
    that: local_lab_docker | bool or local_lab_storage_drivers is falsy
    fail_msg: local_lab_storage_drivers needs local_lab_docker to be true.
    quiet: true

- name: Find out which QEMU the machine needs
  ansible.builtin.setup:
    gather_subset: ["!all", "!min", platform]
  when: local_lab_libvirt | bool and ansible_facts['architecture'] is undefined

- name: Look for the programs that the lab needs
  layercost.lab.program_info:
    names: "{{ __local_lab_programs }}"
  register: __local_lab_found

- name: Install the missing programs
  ansible.builtin.include_tasks: install.yml
  when: __local_lab_found.missing is truthy

- name: Find out which user logs in, and so may use the doors
  ansible.builtin.command:
    argv: [id, -u]
  become: false
  vars:
    ansible_become: false
  check_mode: false
  changed_when: false
  register: __local_lab_login
  when: local_lab_ssh_doors is truthy

- name: Make the network namespace
  layercost.lab.lab_namespace:
    name: "{{ local_lab_netns }}"
    switch: "{{ local_lab_switch }}"
    address: "{{ local_lab_address }}"
    # A run that knows of no guests leaves the ways to them as they are.
    routes: "{{ local_lab_routes if local_lab_routes or local_lab_libvirt | bool else omit }}"
    ssh_doors: "{{ local_lab_ssh_doors if local_lab_ssh_doors or local_lab_libvirt | bool else omit }}"
    ssh_door_owner: "{{ __local_lab_login.stdout | default(omit) }}"

- name: Run the private libvirt
  layercost.lab.lab_libvirt:
    netns: "{{ local_lab_netns }}"
    data_dir: "{{ local_lab_data_dir }}"
  when: local_lab_libvirt | bool

- name: Run the private Docker daemons that are asked for
  layercost.lab.lab_docker:
    netns: "{{ local_lab_netns }}"
    data_dir: "{{ local_lab_data_dir }}"
    storage_drivers: "{{ local_lab_storage_drivers }}"
    state: "{{ local_lab_docker | bool | ternary('present', 'absent') }}"
