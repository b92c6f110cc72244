---
- name: Keep other runs from measuring while guests start
  layercost.lab.lease:
    state: taken
    wait: "{{ experiment_lease_wait }}"
  delegate_to: "{{ experiment_host.lease_host }}"
  when: experiment_host.guest is truthy

- name: Wake a guest that the lab made
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: start
  when: experiment_host.guest is truthy and not ansible_check_mode

- name: Provide the cluster, and what the node's trials need
  ansible.builtin.include_role:
    name: layercost.lab.{{ experiment_host.cluster_roles | first }}
    tasks_from: lab_cluster

# By what it holds and not by what changed, since an earlier provision may have ended before this.
- name: Keep a guest's place in the cluster for resets
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: checkpoint
  vars:
    __experiment_node_contents: "{{ lookup('ansible.builtin.vars', experiment_host.cluster_roles | first ~ '_node_contents') }}"
    guest_contents: "{{ __experiment_guest_contents }} {{ __experiment_node_contents | to_json(sort_keys=true) | hash('sha256') }}"
  when: experiment_host.guest is truthy and not ansible_check_mode and guest_info.contents != guest_contents
