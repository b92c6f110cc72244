---
- name: Check that the cluster answers, and has the node
  layercost.lab.kubernetes_cluster_info:
    node: true

- name: Make the namespace, and its secret
  delegate_to: localhost
  become: false
  throttle: 1
  vars:
    ansible_become: false
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  module_defaults:
    kubernetes.core.k8s: "{{ __kubernetes_api }}"
  block:
    - name: Make the namespace
      kubernetes.core.k8s:
        definition:
          apiVersion: v1
          kind: Namespace
          metadata:
            name: "{{ __kubernetes_cluster.namespace }}"
            # The pods mount directories of their node, and some use its network.
            labels: "{{ __kubernetes_labels | combine({'pod-security.kubernetes.io/enforce': 'privileged'}) }}"

    - name: Give it the registry's credentials
      kubernetes.core.k8s:
        definition:
          apiVersion: v1
          kind: Secret
          type: kubernetes.io/dockerconfigjson
          metadata: {name: layercost-registry, namespace: "{{ __kubernetes_cluster.namespace }}"}
          data:
            .dockerconfigjson: "{{ {'auths': {__kubernetes_host: __kubernetes_logins[__kubernetes_host]}} | to_json | b64encode }}"
      vars:
        __kubernetes_host: "{{ __kubernetes_cluster.registry | split('/') | first }}"
        __kubernetes_logins: "{{ (lookup('ansible.builtin.file', kubernetes_info.auth_file) | from_json).auths }}"
      when: __kubernetes_cluster.has_pull_secret
      no_log: true
