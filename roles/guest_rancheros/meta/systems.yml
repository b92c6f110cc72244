---
# Paths are below the mirror, and may name the version. Where they can, both systems boot a kernel and format a blank disk.
rancheros:
  title: RancherOS
  user: rancher
  fixed_user: true
  become: sudo
  config: rancher
  ended: RancherOS has had no release, and so no security fix, since February 2021. Its successor is BurmillaOS.
  version: 1.5.8
  version_pattern: '\d+\.\d+\.\d+'
  version_example: 1.5.8
  mirror: https://github.com/rancher/os/releases/download
  blank_disk: true
  images:
    qemu: &rancheros
      x86_64:
        kernel: v{version}/vmlinuz
        initrd: v{version}/initrd
        checksums: v{version}/checksums.txt
    xen: *rancheros
    # The one installed disk that is not made for a cloud, and so asks no metadata address.
    vmware: &installed
      x86_64:
        disk: v{version}/rancheros-vmware.vmdk
        checksums: v{version}/checksums.txt
    hyperv: *installed
    openstack:
      x86_64:
        disk: v{version}/rancheros-openstack.img
        checksums: v{version}/checksums.txt
  engine: docker-19.03.15
  data_root_key: graph
  # Where it would download the hypervisor's tools, which its image lacks and the lab does not need.
  downloads_tools_on: [hyperv]
  periodic_services: [ntp, system-cron, subscriber]

burmillaos:
  title: BurmillaOS
  user: rancher
  fixed_user: true
  become: sudo
  config: rancher
  version: 2.0.5
  version_pattern: '\d+\.\d+\.\d+(-\w+)?'
  version_example: 2.0.5
  mirror: https://github.com/burmilla/os/releases/download
  blank_disk: true
  images:
    qemu: &burmillaos
      # The project publishes no checksums.
      x86_64:
        kernel: v{version}/vmlinuz
        initrd: v{version}/initrd
    xen: *burmillaos
  engine: docker-25.0.18
  # While this file is missing, each boot stops Docker and sets the engine up again before it starts sshd. Docker would
  # make the file, but its data is on the data disk.
  engine_mark: /var/lib/docker/engine-id
  data_root_key: data_root
  # Where it would download the hypervisor's tools, which its image lacks and the lab does not need.
  downloads_tools_on: [hyperv]
  periodic_services: [ntp, system-cron]
