---
__local_lab_network_programs: [ip, nsenter, unshare]
__local_lab_docker_programs: [containerd, docker, dockerd, iptables, mount, setsid]
__local_lab_programs: "{{ __local_lab_network_programs + (__local_lab_docker_programs if local_lab_docker | bool else []) }}"

# The package of each program on Debian and Ubuntu. The client's depends on the release.
__local_lab_packages:
  containerd: containerd
  dockerd: docker.io
  ip: iproute2
  iptables: iptables
  mount: mount
  nsenter: util-linux
  setsid: util-linux
  unshare: util-linux
