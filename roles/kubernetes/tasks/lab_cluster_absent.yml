---
# For the playbook teardown, on each node. Takes experiment_lab_host.
# A node that is one of the lab's own guests may be off, and is about to be removed with all that it holds.
- name: Remove the namespace from the user's cluster, whose nodes may all be guests
  ansible.builtin.include_tasks: remove_namespace.yml
  when:
    - experiment_lab_host.is_own_guest
    - inventory_hostname == experiment_lab_host.nodes | first
    - kubernetes_kubeconfig is truthy

- name: Remove the namespace, or the cluster that the lab made
  ansible.builtin.include_role:
    name: layercost.lab.kubernetes
  vars:
    kubernetes_state: absent
  when: not experiment_lab_host.is_own_guest
