---
galaxy_info:
  author: The layercost.lab maintainers
  description: Make a Kubernetes cluster with kubeadm, or take an existing one, and prepare it for trials.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  platforms:
    - name: GenericLinux
      versions: [all]
dependencies: []
