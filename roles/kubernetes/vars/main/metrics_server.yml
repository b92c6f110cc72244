---
# These take __kubernetes_found, the answer of kubernetes_cluster_info, which teardown has even where no node answers.
# The objects are not in the lab's namespace, whose deletion needs the metrics API to answer or to be gone.
__kubernetes_metrics_name: "{{ __kubernetes_found.cluster.namespace }}-metrics-server"
__kubernetes_metrics_labels: {layercost.lab: "metrics-server", layercost.lab/namespace: "{{ __kubernetes_found.cluster.namespace }}"}
__kubernetes_metrics_global: {name: "{{ __kubernetes_metrics_name }}", labels: "{{ __kubernetes_metrics_labels }}"}
__kubernetes_metrics_metadata: "{{ __kubernetes_metrics_global | combine({'namespace': 'kube-system'}) }}"
__kubernetes_metrics_subjects: [{kind: ServiceAccount, name: "{{ __kubernetes_metrics_name }}", namespace: kube-system}]

# The lab's own kubelets sign their certificates themselves.
__kubernetes_metrics_verifies: "{{ kubernetes_metrics_server_verify | bool and __kubernetes_found.cluster.control_plane is falsy }}"
__kubernetes_metrics_arguments:
  - --secure-port=10250
  - --cert-dir=/certificates
  - --metric-resolution=15s
  - --kubelet-preferred-address-types=InternalIP
  - --kubelet-use-node-status-port
  # A paused guest does not answer, and the other nodes' metrics wait for it that long.
  - --kubelet-request-timeout=5s
  - --kubelet-insecure-tls={{ (not __kubernetes_metrics_verifies) | to_json }}

__kubernetes_metrics_pod:
  serviceAccountName: "{{ __kubernetes_metrics_name }}"
  # In the lab's own cluster, it runs on the control plane, which is never paused and seldom measured.
  nodeSelector: "{{ {'node-role.kubernetes.io/control-plane': ''} if __kubernetes_found.cluster.control_plane else {'kubernetes.io/os': 'linux'} }}"
  # A cluster may have no other node than its control plane.
  tolerations: [{key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}]
  dnsPolicy: Default
  terminationGracePeriodSeconds: 5
  volumes: [{name: certificates, emptyDir: {}}]
  containers:
    - name: metrics-server
      image: "{{ kubernetes_metrics_server_image }}"
      imagePullPolicy: IfNotPresent
      args: "{{ __kubernetes_metrics_arguments }}"
      volumeMounts: [{name: certificates, mountPath: /certificates}]
      resources: {requests: {cpu: 100m, memory: 200Mi}}
      readinessProbe: {httpGet: {scheme: HTTPS, port: 10250, path: /readyz}, periodSeconds: 5, timeoutSeconds: 5, failureThreshold: 6}
      securityContext:
        runAsUser: 65534
        runAsNonRoot: true
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
        seccompProfile: {type: RuntimeDefault}

__kubernetes_metrics_objects:
  - apiVersion: v1
    kind: ServiceAccount
    metadata: "{{ __kubernetes_metrics_metadata }}"
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata: "{{ __kubernetes_metrics_global }}"
    rules:
      - {apiGroups: [""], resources: [nodes, pods], verbs: [get, list, watch]}
      - {apiGroups: [""], resources: [nodes/metrics], verbs: [get]}
      # It asks the API server who its own callers are, and what they may do.
      - {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
      - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata: "{{ __kubernetes_metrics_global }}"
    subjects: "{{ __kubernetes_metrics_subjects }}"
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "{{ __kubernetes_metrics_name }}"}
  - apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: "{{ __kubernetes_metrics_metadata }}"
    subjects: "{{ __kubernetes_metrics_subjects }}"
    roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader}
  - apiVersion: v1
    kind: Service
    metadata: "{{ __kubernetes_metrics_metadata }}"
    spec:
      selector: "{{ __kubernetes_metrics_labels }}"
      ports: [{port: 443, targetPort: 10250}]
  - apiVersion: apps/v1
    kind: Deployment
    metadata: "{{ __kubernetes_metrics_metadata }}"
    spec:
      selector: {matchLabels: "{{ __kubernetes_metrics_labels }}"}
      template:
        metadata: {labels: "{{ __kubernetes_metrics_labels }}"}
        spec: "{{ __kubernetes_metrics_pod }}"

__kubernetes_metrics_registration:
  apiVersion: apiregistration.k8s.io/v1
  kind: APIService
  metadata: {name: v1beta1.metrics.k8s.io, labels: "{{ __kubernetes_metrics_labels }}"}
  spec:
    service: {name: "{{ __kubernetes_metrics_name }}", namespace: kube-system}
    group: metrics.k8s.io
    version: v1beta1
    groupPriorityMinimum: 100
    versionPriority: 100
    # It makes a certificate of its own at each start.
    insecureSkipTLSVerify: true
