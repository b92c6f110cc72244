---
- name: Read the cluster's settings, and look at the host
  layercost.lab.kubernetes_info:
    for_removal: "{{ kubernetes_state == 'absent' }}"
  register: kubernetes_info

- name: Make the host a node
  ansible.builtin.include_tasks: node.yml
  when: kubernetes_state == 'present' and __kubernetes_cluster.control_plane is truthy

- name: Make the namespace
  ansible.builtin.include_tasks: namespace.yml
  when: kubernetes_state == 'present' and not (ansible_check_mode and __kubernetes_cluster.control_plane is truthy)

- name: Add metrics-server
  ansible.builtin.include_tasks:
    file: metrics_server.yml
    apply: {run_once: true}
  when:
    - kubernetes_state == 'present'
    - __kubernetes_cluster.adds_metrics_server or (__kubernetes_is_control_plane and __kubernetes_has_autoscaler | default(false))
    - __kubernetes_cluster.control_plane is falsy or (__kubernetes_is_control_plane and not ansible_check_mode)

- name: Remove what the lab put into the user's cluster
  ansible.builtin.include_tasks: leave_cluster.yml
  when: kubernetes_state == 'absent' and __kubernetes_cluster.control_plane is falsy

- name: Remove the lab's own cluster
  ansible.builtin.include_tasks: remove_node.yml
  when: kubernetes_state == 'absent' and kubernetes_info.is_our_node

- name: Remove its kubeconfig
  ansible.builtin.file:
    path: "{{ __kubernetes_cluster.kubeconfig }}"
    state: absent
  delegate_to: localhost
  become: false
  vars:
    ansible_become: false
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  when: kubernetes_state == 'absent' and __kubernetes_is_control_plane
