---
- name: Close the node's data to the host's other users
  ansible.builtin.file:
    path: "{{ __kubernetes_data_dir }}"
    state: directory
    mode: "0700"

- name: Make the directory of a local volume
  ansible.builtin.file:
    path: "{{ __kubernetes_data_dir }}/claim"
    state: directory
    mode: "0755"
  when: __kubernetes_cluster.storage_class == 'layercost-local'

- name: Make the claim
  delegate_to: localhost
  become: false
  vars:
    ansible_become: false
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    __kubernetes_claim: layercost-{{ kubernetes_info.node }}
  module_defaults:
    kubernetes.core.k8s: "{{ __kubernetes_api }}"
  block:
    - name: Offer that directory to it alone
      kubernetes.core.k8s:
        definition:
          apiVersion: v1
          kind: PersistentVolume
          metadata: {name: "{{ __kubernetes_claim }}", labels: "{{ __kubernetes_labels }}"}
          spec:
            accessModes: [ReadWriteOnce]
            capacity: {storage: "{{ __kubernetes_cluster.claim_size | string }}"}
            storageClassName: layercost-local
            claimRef: {name: "{{ __kubernetes_claim }}", namespace: "{{ __kubernetes_cluster.namespace }}"}
            local: {path: "{{ __kubernetes_data_dir }}/claim"}
            nodeAffinity:
              required:
                nodeSelectorTerms:
                  - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: ["{{ kubernetes_info.node }}"]}]
      when: __kubernetes_cluster.storage_class == 'layercost-local'

    - name: Claim a volume
      kubernetes.core.k8s:
        definition:
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {name: "{{ __kubernetes_claim }}", namespace: "{{ __kubernetes_cluster.namespace }}"}
          spec:
            accessModes: [ReadWriteOnce]
            resources: {requests: {storage: "{{ __kubernetes_cluster.claim_size | string }}"}}
            storageClassName: "{{ __kubernetes_cluster.storage_class or omit }}"
