---
# Paths are below the mirror. They may name the version, the groups of its pattern, and the architecture.
alpine:
  title: Alpine
  user: alpine
  become: doas
  config: cloud_config
  version: 3.24.1
  version_pattern: '(?P<series>\d+\.\d+)\.\d+'
  version_example: 3.24.1
  mirror: https://dl-cdn.alpinelinux.org/alpine
  images:
    qemu:
      x86_64: &bios
        disk: v{series}/releases/cloud/generic_alpine-{version}-x86_64-bios-cloudinit-r0.qcow2
        checksums: v{series}/releases/cloud/generic_alpine-{version}-x86_64-bios-cloudinit-r0.qcow2.sha512
      aarch64:
        disk: v{series}/releases/cloud/generic_alpine-{version}-aarch64-uefi-cloudinit-r0.qcow2
        checksums: v{series}/releases/cloud/generic_alpine-{version}-aarch64-uefi-cloudinit-r0.qcow2.sha512
    xen: {x86_64: *bios}
    hyperv: {x86_64: *bios}
    vmware: {x86_64: *bios}
