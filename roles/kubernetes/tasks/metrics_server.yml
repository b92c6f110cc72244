---
# Runs on one node. A cluster that has somebody else's metrics-server keeps it.
- name: Ask whose metrics-server the cluster has
  layercost.lab.kubernetes_cluster_info:
    metrics: true
  register: __kubernetes_found

- name: Import its image, which the local copy may have got since the node joined
  layercost.lab.kubernetes_image:
    archive: "{{ item }}"
  loop: "{{ kubernetes_info.images | default([]) | select('search', 'metrics-server[^/]*$') }}"
  when: __kubernetes_found.metrics_owner == 'none'

- name: Add metrics-server
  when: __kubernetes_found.metrics_owner != 'other'
  delegate_to: localhost
  become: false
  vars:
    ansible_become: false
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  module_defaults:
    kubernetes.core.k8s: "{{ __kubernetes_api }}"
  block:
    - name: Note on the lab's namespace that teardown must look for it
      kubernetes.core.k8s:
        definition:
          apiVersion: v1
          kind: Namespace
          metadata:
            name: "{{ __kubernetes_cluster.namespace }}"
            labels: {layercost.lab/metrics-server: added}

    - name: Create its account, its permissions, its Service and its Deployment
      kubernetes.core.k8s:
        definition: "{{ __kubernetes_metrics_objects }}"

    # While a registered API does not answer, no namespace of the cluster can be deleted.
    - name: Wait for it to run, before it is registered
      layercost.lab.kubernetes_cluster_info:
        await_metrics: server
      when: not ansible_check_mode

    - name: Register it as the cluster's metrics API
      kubernetes.core.k8s:
        definition: "{{ __kubernetes_metrics_registration }}"

- name: Wait for the metrics API to answer
  layercost.lab.kubernetes_cluster_info:
    await_metrics: api
  when: not ansible_check_mode
