---
- name: Look for containerd, iptables and the CNI plugins
  layercost.lab.program_info:
    names: "{{ __kubernetes_package_of | list }}"
  register: __kubernetes_programs

# Docker's own containerd serves as well, and Debian's would replace it.
- name: Install what is missing of them
  when: __kubernetes_programs.missing is truthy
  ansible.builtin.apt:
    name: "{{ __kubernetes_programs.missing | map('extract', __kubernetes_package_of) }}"
    update_cache: true
    install_recommends: false
    fail_on_autoremove: true
    policy_rc_d: 101
  register: __kubernetes_packages
  # Check mode does not update the index, which a new host may lack.
  failed_when: __kubernetes_packages is failed and not ansible_check_mode

- name: Download kubeadm and the kubelet
  when: kubernetes_info.files is falsy and not ansible_check_mode
  delegate_to: localhost
  become: false
  throttle: 1
  vars:
    ansible_become: false
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  block:
    - name: Make a directory for them
      ansible.builtin.file:
        path: "{{ __kubernetes_downloads }}"
        state: directory
        mode: "0700"

    - name: Fetch them, and check their digests
      ansible.builtin.get_url:
        url: "{{ __kubernetes_url }}"
        checksum: sha256:{{ __kubernetes_url }}.sha256
        dest: "{{ __kubernetes_downloads }}/{{ item }}"
        mode: "0644"
      vars:
        __kubernetes_url: "{{ kubernetes_download_url }}/{{ kubernetes_version }}/bin/linux/{{ __kubernetes_architecture }}/{{ item }}"
      loop: [kubeadm, kubelet]

- name: Make the node's directories
  layercost.lab.owned_directory:
    path: "{{ item }}"
  loop: "{{ [__kubernetes_etc, __kubernetes_state_dir, __kubernetes_data_dir] | unique }}"

- name: Put kubeadm and the kubelet there
  ansible.builtin.copy:
    src: "{{ __kubernetes_files }}/{{ item }}"
    dest: "{{ __kubernetes_state_dir }}/{{ item }}"
    mode: "0755"
  loop: [kubeadm, kubelet]
  when: not (ansible_check_mode or kubernetes_info.has_joined)
