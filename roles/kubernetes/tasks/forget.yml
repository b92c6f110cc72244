---
- name: Remove the kubeconfig of a cluster that the lab made
  ansible.builtin.file:
    path: "{{ kubernetes_config_dir }}/{{ inventory_hostname }}.kubeconfig"
    state: absent
  delegate_to: localhost
  become: false
  vars:
    ansible_become: false
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
