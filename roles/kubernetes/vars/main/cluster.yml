---
__kubernetes_cluster: "{{ kubernetes_info.cluster }}"
__kubernetes_is_control_plane: "{{ __kubernetes_cluster.control_plane == inventory_hostname }}"
__kubernetes_etc: /etc/layercost-kubernetes
__kubernetes_run: /run/layercost-kubernetes
__kubernetes_socket: unix://{{ __kubernetes_run }}/containerd.sock
__kubernetes_state_dir: "{{ kubernetes_info.state_dir }}/layercost-kubernetes"
# Layers, emptyDirs and claims are on the disk that is measured.
__kubernetes_data_dir: "{{ kubernetes_info.data_dir }}/layercost-kubernetes"
# A host that has something in these is not made a node.
__kubernetes_fixed_dirs: [/etc/kubernetes, /var/lib/kubelet, /var/log/pods, /var/log/containers]
__kubernetes_kubeadm: "{{ __kubernetes_state_dir }}/kubeadm"
__kubernetes_bridge: layercost-pods
__kubernetes_units: [layercost-pod-network, layercost-containerd, kubelet]
__kubernetes_package_of: {containerd: containerd, iptables: iptables, /usr/lib/cni/bridge: containernetworking-plugins}
__kubernetes_architecture: "{{ {'x86_64': 'amd64', 'aarch64': 'arm64'}.get(kubernetes_info.architecture, kubernetes_info.architecture) }}"
__kubernetes_files: "{{ kubernetes_info.files or __kubernetes_downloads }}"
__kubernetes_downloads: "{{ __kubernetes_cluster.kubeconfig | dirname }}/{{ kubernetes_version }}-{{ __kubernetes_architecture }}"
__kubernetes_labels: {layercost.lab: cluster}

__kubernetes_api:
  kubeconfig: "{{ __kubernetes_cluster.kubeconfig }}"
  context: "{{ __kubernetes_cluster.context or omit }}"

__kubernetes_registration:
  name: "{{ kubernetes_info.node }}"
  criSocket: "{{ __kubernetes_socket }}"
  # The control plane is a target like any other.
  taints: []
  # A guest whose kernel is booted directly has no /boot, in which kubeadm looks for the kernel's options.
  ignorePreflightErrors: "{{ ['Mem', 'NumCPU', 'Swap'] + ([] if kubernetes_info.has_kernel_config else ['SystemVerification']) }}"

# A guest is paused while others are measured, and must keep its place. One control plane needs no elections.
__kubernetes_cluster_configuration:
  apiVersion: kubeadm.k8s.io/v1beta4
  kind: ClusterConfiguration
  clusterName: layercost
  kubernetesVersion: "{{ kubernetes_version }}"
  networking: {serviceSubnet: "{{ kubernetes_service_subnet }}"}
  dns: {disabled: true}
  etcd: {local: {dataDir: "{{ __kubernetes_state_dir }}/etcd"}}
  scheduler:
    extraArgs: [{name: leader-elect, value: "false"}]
  controllerManager:
    extraArgs: [{name: leader-elect, value: "false"}, {name: node-monitor-grace-period, value: 240h}]

__kubernetes_init:
  - apiVersion: kubeadm.k8s.io/v1beta4
    kind: InitConfiguration
    localAPIEndpoint: {advertiseAddress: "{{ kubernetes_info.address }}"}
    nodeRegistration: "{{ __kubernetes_registration }}"
  - "{{ __kubernetes_cluster_configuration | combine(kubernetes_cluster_configuration, recursive=true) }}"
  - "{{ __kubernetes_kubelet_configuration | combine(kubernetes_kubelet_configuration, recursive=true) }}"
  - apiVersion: kubeproxy.config.k8s.io/v1alpha1
    kind: KubeProxyConfiguration
    clusterCIDR: "{{ kubernetes_pod_subnet }}"
    # The host's table of connections keeps its size.
    conntrack: {maxPerCore: 0}

__kubernetes_kubelet_configuration:
  apiVersion: kubelet.config.k8s.io/v1beta1
  kind: KubeletConfiguration
  cgroupDriver: systemd
  failSwapOn: false
  failCgroupV1: false
  resolvConf: /etc/resolv.conf
  # An image from a local copy could not be pulled again.
  imageGCHighThresholdPercent: 100
  # A trial may fill the disk that is measured, as it may under Docker.
  evictionHard: {memory.available: 100Mi, nodefs.available: 0%, imagefs.available: 0%}
