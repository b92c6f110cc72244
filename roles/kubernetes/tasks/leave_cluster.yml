---
- name: Remove the namespace
  ansible.builtin.import_tasks: remove_namespace.yml

- name: Remove the toolboxes' images from the node
  layercost.lab.kubernetes_image:
    registry: "{{ __kubernetes_cluster.registry or omit }}"
    state: absent
