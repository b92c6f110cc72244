---
kubernetes_state: present
kubernetes_kubeconfig: ""
kubernetes_context: ""
kubernetes_namespace: layercost
kubernetes_node_name: ""
kubernetes_storage_class: ""
kubernetes_claim_size: 20g
kubernetes_registry: ""
kubernetes_registry_auth_file: ""
kubernetes_registry_verify: true
kubernetes_start_timeout: 120
kubernetes_metrics_server: false
kubernetes_metrics_server_image: registry.k8s.io/metrics-server/metrics-server:v0.8.1
kubernetes_metrics_server_verify: true

kubernetes_distribution: ""
kubernetes_version: v1.34.3
kubernetes_download_url: https://dl.k8s.io/release
kubernetes_files: ""
kubernetes_pod_subnet: 10.216.0.0/16
kubernetes_service_subnet: 10.217.0.0/20
kubernetes_cluster_configuration: {}
kubernetes_kubelet_configuration: {}
kubernetes_config_dir: ~/.local/state/layercost/kubernetes
