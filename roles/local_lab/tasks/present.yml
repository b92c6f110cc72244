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

- name: Look for the programs that the lab needs
  layercost.lab.program_info:
    names: "{{ __local_lab_programs }}"
  register: __local_lab_found

- name: Install the missing programs
  ansible.builtin.include_tasks: install.yml
  when: __local_lab_found.missing is truthy

- name: Make the network namespace
  layercost.lab.lab_namespace:
    name: "{{ local_lab_netns }}"
    switch: "{{ local_lab_switch }}"
    address: "{{ local_lab_address }}"

- name: Run the private Docker daemons that are asked for
  layercost.lab.lab_docker:
    netns: "{{ local_lab_netns }}"
    data_dir: "{{ local_lab_data_dir }}"
    storage_drivers: "{{ local_lab_storage_drivers }}"
    state: "{{ local_lab_docker | bool | ternary('present', 'absent') }}"
