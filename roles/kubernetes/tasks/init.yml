---
- name: Make the cluster
  when: not kubernetes_info.has_joined
  block:
    - name: Undo an attempt that did not finish
      ansible.builtin.import_tasks: kubeadm_reset.yml

    - name: Write kubeadm's settings
      ansible.builtin.copy:
        content: "{{ __kubernetes_init | map('to_json') | join(__kubernetes_separator) }}"
        dest: "{{ __kubernetes_etc }}/kubeadm.yml"
        mode: "0600"
      vars:
        __kubernetes_separator: "\n---\n"

    - name: Run kubeadm init
      ansible.builtin.command:
        argv: ["{{ __kubernetes_kubeadm }}", init, --skip-token-print, "--config={{ __kubernetes_etc }}/kubeadm.yml"]
        expand_argument_vars: false
      changed_when: true

- name: Read its kubeconfig
  ansible.builtin.slurp:
    src: /etc/kubernetes/admin.conf
  register: __kubernetes_admin
  no_log: true

- name: Keep that on the controller
  delegate_to: localhost
  become: false
  vars:
    ansible_become: false
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  block:
    - name: Make its directory
      ansible.builtin.file:
        path: "{{ __kubernetes_cluster.kubeconfig | dirname }}"
        state: directory
        mode: u+rwx

    - name: Write it
      ansible.builtin.copy:
        content: "{{ __kubernetes_admin.content | b64decode }}"
        dest: "{{ __kubernetes_cluster.kubeconfig }}"
        mode: "0600"
      no_log: true
