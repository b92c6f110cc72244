---
lab_metal:
  children:
    lab_kubernetes:

# All share this computer. The control plane is alone on its machine, and the two workers share the other.
lab_kubernetes:
  hosts:
    node1: {ansible_host: 10.215.0.11, layercost_machine: left}
    node2: {ansible_host: 10.215.0.12, layercost_machine: right}
    node3: {ansible_host: 10.215.0.13, layercost_machine: right}
  vars:
    ansible_user: root
    ansible_become: false
    ansible_python_interpreter: /usr/bin/python3
    ansible_ssh_private_key_file: /var/lib/layercost-test-kubernetes/key
    ansible_ssh_common_args: -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=error
    kubernetes_distribution: kubeadm
    kubernetes_files: /var/lib/layercost-test-kubernetes/files_with_metrics
    kubernetes_config_dir: /var/lib/layercost-test-kubernetes
    kubernetes_cluster_configuration: {etcd: {local: {imageTag: 3.5.16-0}}}
