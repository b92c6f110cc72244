---
- name: Get the toolbox on the controller
  ansible.builtin.import_tasks: build.yml

- name: Note its digest and its archive
  ansible.builtin.set_fact:
    toolbox_names: "{{ toolbox_names | default({}) | combine({__toolbox_family: __toolbox_cached.sha256 | default('')}) }}"
    toolbox_archives: "{{ toolbox_archives | default({}) | combine({__toolbox_family: __toolbox_cached}) }}"
