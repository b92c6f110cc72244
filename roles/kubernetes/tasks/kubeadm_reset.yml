---
- name: Run kubeadm reset
  ansible.builtin.command:
    argv: ["{{ __kubernetes_kubeadm }}", reset, --force, "--cri-socket={{ __kubernetes_socket }}", --skip-phases=remove-etcd-member]
    expand_argument_vars: false
    removes: /etc/kubernetes/pki/ca.crt

- name: Remove etcd's data
  ansible.builtin.file:
    path: "{{ __kubernetes_state_dir }}/etcd"
    state: absent
