---
# Paths are below the mirror. They may name the version, the groups of its pattern, and the architecture.
debian:
  title: Debian
  user: layercost
  become: sudo
  config: cloud_config
  version: 13-20260712-2537
  version_pattern: '(?P<series>\d+)-(?P<build>\d{8}-\d+)'
  version_example: 13-20260712-2537, which is the release and the image's build
  series_names: {"11": bullseye, "12": bookworm, "13": trixie}
  mirror: https://cloud.debian.org/images/cloud
  images:
    qemu:
      # The smaller genericcloud image has no drivers for SATA and emulated NICs.
      x86_64: &debian
        disk: "{series_name}/{build}/debian-{series}-generic-{debian_architecture}-{build}.qcow2"
        checksums: "{series_name}/{build}/SHA512SUMS"
      aarch64: *debian
    xen: {x86_64: *debian}
    hyperv: {x86_64: *debian}
    vmware: {x86_64: *debian}
    openstack: {x86_64: *debian, aarch64: *debian}
  firmware: {hyperv: uefi}

ubuntu:
  title: Ubuntu
  user: layercost
  become: sudo
  config: cloud_config
  version: 24.04-20260705
  version_pattern: '(?P<series>\d\d\.\d\d)-(?P<build>\d{8}(\.\d+)?)'
  version_example: 24.04-20260705, which is the release and the image's build
  series_names: {"22.04": jammy, "24.04": noble, "26.04": resolute}
  mirror: https://cloud-images.ubuntu.com
  images:
    qemu:
      x86_64: &ubuntu
        disk: releases/{series_name}/release-{build}/ubuntu-{series}-server-cloudimg-{debian_architecture}.img
        checksums: releases/{series_name}/release-{build}/SHA256SUMS
      aarch64: *ubuntu
    xen: {x86_64: *ubuntu}
    hyperv: {x86_64: *ubuntu}
    vmware: {x86_64: *ubuntu}
    openstack: {x86_64: *ubuntu, aarch64: *ubuntu}
  firmware: {hyperv: uefi}

debian_local:
  title: Debian
  user: layercost
  become: sudo
  config: cloud_config
  built: true

reference:
  title: Debian on its host's kernel
  user: layercost
  become: sudo
  config: cloud_config
  built: true

cloud_init:
  title: Cloud-init image
  user: layercost
  become: sudo
  config: cloud_config
  needs_image: true

centos_atomic:
  title: CentOS Atomic Host
  user: centos
  become: sudo
  config: cloud_config
  needs_image: true
  ended: CentOS Atomic Host ended in 2019 and gets no security fixes. Its successor is Fedora CoreOS.

prepared:
  title: Prepared image
  user: root
  become: sudo
  config: prepared
  needs_image: true
  prepared: true

cargos:
  title: CargOS
  user: root
  become: sudo
  config: prepared
  needs_image: true
  prepared: true
  ended: CargOS has not been developed since 2017 and gets no security fixes.
