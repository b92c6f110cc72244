---
- name: Read the cluster's certificate
  ansible.builtin.stat:
    path: "{{ __kubernetes_etc }}/joined.crt"
    checksum_algorithm: sha256
  delegate_to: "{{ __kubernetes_cluster.control_plane }}"
  register: __kubernetes_authority

- name: Check that there is a control plane
  ansible.builtin.assert:
    that: __kubernetes_authority.stat.exists
    fail_msg: "{{ __kubernetes_cluster.control_plane }} has no control plane yet. Run the role on it too."
    quiet: true

- name: Read that of the cluster which the node has joined
  ansible.builtin.stat:
    path: "{{ __kubernetes_etc }}/joined.crt"
    checksum_algorithm: sha256
  register: __kubernetes_own_authority

- name: Join the cluster
  when: __kubernetes_own_authority.stat.checksum | default('') != __kubernetes_authority.stat.checksum
  block:
    - name: Leave an earlier one
      ansible.builtin.import_tasks: kubeadm_reset.yml

    - name: Have the cluster forget an earlier node of this name
      kubernetes.core.k8s:
        kubeconfig: "{{ __kubernetes_cluster.kubeconfig }}"
        kind: Node
        name: "{{ kubernetes_info.node }}"
        state: absent
      delegate_to: localhost
      become: false
      vars:
        ansible_become: false
        ansible_python_interpreter: "{{ ansible_playbook_python }}"

    - name: Get a token
      ansible.builtin.command:
        argv: ["{{ hostvars[__kubernetes_cluster.control_plane].kubernetes_info.state_dir }}/layercost-kubernetes/kubeadm",
               token, create, --ttl=15m, --print-join-command]
        expand_argument_vars: false
      delegate_to: "{{ __kubernetes_cluster.control_plane }}"
      register: __kubernetes_invitation
      changed_when: true
      no_log: true

    # In a file, the token is in no process list.
    - name: Write kubeadm's settings
      ansible.builtin.copy:
        content: "{{ __kubernetes_join | to_json }}"
        dest: "{{ __kubernetes_etc }}/kubeadm.yml"
        mode: "0600"
      vars:
        # kubeadm join ENDPOINT --token TOKEN --discovery-token-ca-cert-hash HASH
        __kubernetes_words: "{{ __kubernetes_invitation.stdout | split }}"
        __kubernetes_join:
          apiVersion: kubeadm.k8s.io/v1beta4
          kind: JoinConfiguration
          nodeRegistration: "{{ __kubernetes_registration }}"
          discovery:
            bootstrapToken:
              apiServerEndpoint: "{{ __kubernetes_words[2] }}"
              token: "{{ __kubernetes_words[4] }}"
              caCertHashes: ["{{ __kubernetes_words[6] }}"]
      no_log: true

    - name: Run kubeadm join
      ansible.builtin.command:
        argv: ["{{ __kubernetes_kubeadm }}", join, "--config={{ __kubernetes_etc }}/kubeadm.yml"]
        expand_argument_vars: false
      changed_when: true
