---
# Builds the stand-in stand_in_name, and gives its files the path stand_in_file with an ending.
- name: Build the stand-in
  ansible.builtin.include_tasks: ../../stand_ins/build.yml

- name: Link its files
  ansible.builtin.file:
    src: "{{ stand_in[item].path }}"
    dest: "{{ stand_in_file }}.{{ item }}"
    state: link
  loop: [disk, kernel, initrd]

- name: Keep its kernel's arguments
  ansible.builtin.copy:
    content: "{{ stand_in.kernel_args }}"
    dest: "{{ stand_in_file }}.args"
    mode: "0644"
