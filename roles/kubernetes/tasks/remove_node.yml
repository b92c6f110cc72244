---
- name: Make sure that the host has Python
  ansible.builtin.include_role:
    name: layercost.lab.toolbox
    tasks_from: python

- name: End the pods
  ansible.builtin.import_tasks: kubeadm_reset.yml

- name: Find the units
  ansible.builtin.find:
    paths: [/etc/systemd/system]
    patterns: "{{ __kubernetes_units | map('regex_replace', '$', '.service') }}"
    contains: .*layercost-kubernetes
  register: __kubernetes_unit_files

- name: Stop them
  ansible.builtin.systemd_service:
    name: "{{ item | basename }}"
    state: stopped
    enabled: false
  loop: "{{ __kubernetes_unit_files.files | map(attribute='path') | sort }}"

- name: Remove the mounts and firewall rules that Kubernetes leaves
  ansible.builtin.script:
    cmd: leave.sh {{ __kubernetes_data_dir | quote }} {{ __kubernetes_run }} {{ __kubernetes_fixed_dirs | join(' ') }}
  changed_when: true

- name: Remove the units, and what kubeadm and the kubelet wrote
  ansible.builtin.file:
    path: "{{ item }}"
    state: absent
  loop: "{{ __kubernetes_unit_files.files | map(attribute='path') + __kubernetes_fixed_dirs }}"

- name: Have systemd forget them
  ansible.builtin.systemd_service:
    daemon_reload: true

- name: Remove the node's directories, the one that marks it as ours last
  layercost.lab.owned_directory:
    path: "{{ item }}"
    state: absent
  loop: "{{ [__kubernetes_run, __kubernetes_data_dir, __kubernetes_state_dir, __kubernetes_etc] | unique }}"
