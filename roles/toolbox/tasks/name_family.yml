---
- name: Get the toolbox on the controller
  ansible.builtin.import_tasks: build.yml
  delegate_to: localhost
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"

- name: Note its digest and its archive
  ansible.builtin.set_fact:
    toolbox_names: "{{ toolbox_names | default({}) | combine({__toolbox_family: __toolbox_archive.sha256 | default('')}) }}"
    toolbox_archives: "{{ toolbox_archives | default({}) | combine({__toolbox_family: __toolbox_archive}) }}"
  vars:
    __toolbox_archive: "{{ __toolbox_built if __toolbox_cached is changed else __toolbox_cached }}"
