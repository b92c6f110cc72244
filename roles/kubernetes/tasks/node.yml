---
- name: Make sure that the host has Python
  ansible.builtin.include_role:
    name: layercost.lab.toolbox
    tasks_from: python

- name: Install the programs
  ansible.builtin.import_tasks: programs.yml
  when: toolbox_python is truthy

- name: Start them, and join the cluster
  when: not ansible_check_mode
  # kubeadm looks there for the kubelet.
  environment:
    PATH: "{{ __kubernetes_state_dir }}:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
  block:
    - name: Run the services
      ansible.builtin.import_tasks: services.yml

    - name: Start the control plane
      ansible.builtin.include_tasks: init.yml
      when: __kubernetes_is_control_plane

    - name: Note that it is whole
      ansible.builtin.copy: &joined
        src: /etc/kubernetes/pki/ca.crt
        remote_src: true
        dest: "{{ __kubernetes_etc }}/joined.crt"
        mode: "0644"
      when: __kubernetes_is_control_plane

    - name: Join it
      ansible.builtin.include_tasks: join.yml
      when: not __kubernetes_is_control_plane

    - name: Note which cluster the node has joined
      ansible.builtin.copy: *joined
      register: __kubernetes_joined

    - name: Say what the node holds, for a guest's checkpoint
      ansible.builtin.set_fact:
        kubernetes_checksums: "{{ ([__kubernetes_joined] + __kubernetes_settings.results + __kubernetes_unit_files.results) | map(attribute='checksum') }}"
