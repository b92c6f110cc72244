---
# Paths are below the mirror, and may name the version. Both systems boot a kernel and format a blank disk.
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
    qemu:
      x86_64:
        kernel: v{version}/vmlinuz
        initrd: v{version}/initrd
        checksums: v{version}/checksums.txt
  engine: docker-19.03.15
  data_root_key: graph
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
    qemu:
      # The project publishes no checksums.
      x86_64:
        kernel: v{version}/vmlinuz
        initrd: v{version}/initrd
  engine: docker-26.1.4
  data_root_key: data_root
  periodic_services: [ntp, system-cron]
