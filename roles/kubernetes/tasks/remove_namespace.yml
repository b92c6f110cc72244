---
# It needs no node to answer.
- name: Check that the cluster answers, and that the namespace is ours
  layercost.lab.kubernetes_cluster_info:
  register: __kubernetes_found

- name: Remove metrics-server, if the lab has added it
  ansible.builtin.include_tasks: remove_metrics_server.yml
  when: __kubernetes_found.added_metrics_server

- name: Remove the namespace, with all that is in it
  kubernetes.core.k8s:
    kubeconfig: "{{ __kubernetes_found.cluster.kubeconfig }}"
    context: "{{ __kubernetes_found.cluster.context or omit }}"
    kind: Namespace
    name: "{{ __kubernetes_found.cluster.namespace }}"
    state: absent
    wait: true
    wait_sleep: 1
    wait_timeout: 300
  # One node at a time: the module looks the namespace up and then deletes it, and fails if it is gone by then.
  throttle: 1
  delegate_to: localhost
  become: false
  vars:
    ansible_become: false
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  when: __kubernetes_found.has_namespace
