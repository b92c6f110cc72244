---
argument_specs:
  main:
    short_description: Make or take a Kubernetes cluster, and prepare it for trials
    description:
      - Run it on hosts of the group C(lab_kubernetes). It needs the collection C(kubernetes.core).
    author: The layercost.lab maintainers
    options:
      kubernetes_state:
        description: V(absent) removes the namespace, the images and the role's metrics-server, and a cluster that the role made.
        type: str
        choices: [present, absent]
        default: present
      kubernetes_kubeconfig:
        description: The kubeconfig of an existing cluster, on the controller. Set either this or O(kubernetes_distribution).
        type: str
        default: ""
      kubernetes_context:
        description: The kubeconfig's context. By default its current one.
        type: str
        default: ""
      kubernetes_namespace:
        description: The namespace for all that the lab makes in the cluster. Its name must start with C(layercost).
        type: str
        default: layercost
      kubernetes_node_name:
        description: The host's name in the cluster. By default its name in the inventory.
        type: str
        default: ""
      kubernetes_storage_class:
        description: >-
          The class for the storage variant C(claim). By default the cluster's default class, or local volumes in a cluster that the
          role made.
        type: str
        default: ""
      kubernetes_claim_size:
        description: The size of each node's volume claim.
        type: raw
        default: 20g
      kubernetes_registry:
        description: A registry with a path, to push the toolboxes to. By default they are imported on each node.
        type: str
        default: ""
      kubernetes_registry_auth_file:
        description: >-
          A file on the controller, as C(docker login) writes it. It is used for the push, and that registry's entry becomes the pods'
          pull secret.
        type: str
        default: ""
      kubernetes_registry_verify:
        description: V(false) lets the controller push over HTTP, or to a certificate that it does not trust.
        type: bool
        default: true
      kubernetes_start_timeout:
        description: How long a pod may take to start, and to become reachable through its Service.
        type: raw
        default: 120
      kubernetes_metrics_server:
        description: >-
          Add metrics-server, unless the cluster has one. A cluster that the role builds also gets it if the experiment has an autoscaler.
        type: bool
        default: false
      kubernetes_metrics_server_image:
        description: The image of metrics-server. A node pulls it, unless it has it already.
        type: str
        default: registry.k8s.io/metrics-server/metrics-server:v0.8.1
      kubernetes_metrics_server_verify:
        description: V(false) lets metrics-server in an existing cluster accept kubelets whose certificates the cluster has not signed.
        type: bool
        default: true
      kubernetes_distribution:
        description: >-
          V(kubeadm) builds a cluster. Its control plane is the first host of C(lab_kubernetes) that is not one of the lab's guests.
        type: str
        default: ""
      kubernetes_version:
        description: The release of that cluster.
        type: str
        default: v1.34.3
      kubernetes_download_url:
        description: Where the controller fetches C(kubeadm) and C(kubelet).
        type: str
        default: https://dl.k8s.io/release
      kubernetes_files:
        description: A directory on the controller with C(kubeadm), C(kubelet) and images as C(*.tar), to use in place of downloads.
        type: str
        default: ""
      kubernetes_pod_subnet:
        description: The pods' addresses. Each node gets a /24.
        type: str
        default: 10.216.0.0/16
      kubernetes_service_subnet:
        description: The Services' addresses.
        type: str
        default: 10.217.0.0/20
      kubernetes_cluster_configuration:
        description: Merged into kubeadm's C(ClusterConfiguration).
        type: dict
        default: {}
      kubernetes_kubelet_configuration:
        description: Merged into the C(KubeletConfiguration).
        type: dict
        default: {}
      kubernetes_config_dir:
        description: The controller's directory for the downloads, and for the kubeconfig of a cluster that the role builds.
        type: str
        default: ~/.local/state/layercost/kubernetes
