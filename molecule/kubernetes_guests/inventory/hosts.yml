---
# One machine: the host is the control plane, and its two guests are workers behind its NAT.
all:
  vars:
    scenario_dir: /var/lib/layercost-test-kubernetes
    layercost_ssh_dir: "{{ scenario_dir }}/ssh"

lab_metal:
  hosts:
    node1:
      ansible_host: 10.215.0.11
      ansible_user: root
      ansible_become: false
      ansible_python_interpreter: /usr/bin/python3
      ansible_ssh_private_key_file: /var/lib/layercost-test-kubernetes/key
      ansible_ssh_common_args: -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=error

lab_kvm:
  hosts:
    node1: {host_kvm_allow_emulation: true}

lab_guests:
  hosts:
    worker1:
    worker2:
  vars:
    guest_host: node1
    guest_os: cloud_init
    guest_image: "{{ scenario_dir }}/guest.disk"
    guest_kernel: "{{ scenario_dir }}/guest.kernel"
    guest_initrd: "{{ scenario_dir }}/guest.initrd"
    guest_kernel_args: "{{ lookup('ansible.builtin.file', scenario_dir ~ '/guest.args') }}"
    guest_cpus: 1
    guest_memory: 1536m
    guest_disk_size: 4g
    guest_boot_timeout: 20m

lab_kubernetes:
  hosts:
    worker1:
    worker2:
    node1:
  vars:
    kubernetes_distribution: kubeadm
    kubernetes_start_timeout: 5m
    kubernetes_files: /var/lib/layercost-test-kubernetes/files
    kubernetes_config_dir: /var/lib/layercost-test-kubernetes
    kubernetes_cluster_configuration: {etcd: {local: {imageTag: 3.5.16-0}}}
