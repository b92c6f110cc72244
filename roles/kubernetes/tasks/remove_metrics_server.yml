---
- name: Ask whose metrics-server the cluster has by now
  layercost.lab.kubernetes_cluster_info:
    metrics: true
  register: __kubernetes_metrics

- name: Remove the lab's metrics-server, its registration first
  kubernetes.core.k8s:
    kubeconfig: "{{ __kubernetes_found.cluster.kubeconfig }}"
    context: "{{ __kubernetes_found.cluster.context or omit }}"
    definition: >-
      {{ ([__kubernetes_metrics_registration] if __kubernetes_metrics.metrics_owner == 'lab' else []) + __kubernetes_metrics_objects }}
    state: absent
    delete_options: {propagationPolicy: Foreground}
    wait: true
    wait_sleep: 1
  # One node at a time: the module looks an object up and then deletes it, and fails if another node deleted it in between.
  throttle: 1
  delegate_to: localhost
  become: false
  vars:
    ansible_become: false
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
