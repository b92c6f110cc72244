---
- name: Ask kubeadm for the name of the pause image
  ansible.builtin.command:
    argv: ["{{ __kubernetes_kubeadm }}", config, images, list, --config=/dev/stdin]
    stdin: "{{ __kubernetes_init[1] | to_json }}"
    expand_argument_vars: false
  register: __kubernetes_images
  changed_when: false

# A cloud's network often has smaller packets than a bridge would assume.
- name: Find the interface that has the node's address, for its MTU
  ansible.builtin.command:
    argv: [ip, -json, address, show, to, "{{ kubernetes_info.address }}"]
  register: __kubernetes_interfaces
  changed_when: false

- name: Write the settings
  ansible.builtin.template:
    src: "{{ item }}.j2"
    dest: "{{ __kubernetes_etc }}/{{ item }}"
    mode: "0644"
  vars:
    # Loopback's MTU is not that of any network.
    __kubernetes_mtu: >-
      {{ __kubernetes_interfaces.stdout | from_json | select | rejectattr('ifname', 'eq', 'lo')
         | map(attribute='mtu') | first | default(1500) }}
  loop: [containerd.toml, kubelet.sh, network.sh, pods.conflist]
  register: __kubernetes_settings

- name: Check that the other nodes are on this one's network
  ansible.builtin.command:
    argv: [sh, "{{ __kubernetes_etc }}/network.sh", check]
  changed_when: false

- name: Write the units
  ansible.builtin.template:
    src: "{{ item }}.service.j2"
    dest: /etc/systemd/system/{{ item }}.service
    mode: "0644"
  loop: "{{ __kubernetes_units }}"
  register: __kubernetes_unit_files

# kubeadm starts the kubelet, once that has its settings.
- name: Run them
  ansible.builtin.systemd_service:
    name: "{{ item }}"
    enabled: true
    state: "{{ __kubernetes_unit_state if item != 'kubelet' or kubernetes_info.has_joined else omit }}"
    daemon_reload: "{{ __kubernetes_unit_files is changed }}"
  vars:
    __kubernetes_unit_state: "{{ 'restarted' if __kubernetes_settings is changed or __kubernetes_unit_files is changed else 'started' }}"
  loop: "{{ __kubernetes_units }}"

- name: Import the images of the local copy
  layercost.lab.kubernetes_image:
    archive: "{{ item }}"
  loop: "{{ kubernetes_info.images }}"
  when: not kubernetes_info.has_joined
