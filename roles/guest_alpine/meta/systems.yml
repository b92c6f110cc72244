---
# Paths are below the mirror. They may name the version, the groups of its pattern, the words of `words_since`,
# and the architecture.
alpine:
  title: Alpine
  user: alpine
  become: doas
  # Its kernel for virtual machines is built without Realtek's drivers.
  lacks_nic_models: [rtl8139]
  config: cloud_config
  version: 3.24.1
  version_pattern: '(?P<number>(?P<series>\d+\.\d+)\.\d+)(-r(?P<revision>\d+))?'
  version_example: 3.24.1 or 3.24.2-r2
  # Alpine has renamed its images within each series. An entry holds from its version on, and changes those before it.
  words_since:
    "0": {prefix: generic_, bios: -bios, uefi: -uefi, revision: "0"}
    3.22.6: {prefix: ""}
    3.23.0: {prefix: generic_}
    3.23.6: {prefix: ""}
    3.24.0: {prefix: generic_}
    3.24.2: {prefix: "", bios: "", uefi: ""}
  mirror: https://dl-cdn.alpinelinux.org/alpine
  images:
    qemu:
      x86_64: &bios
        disk: v{series}/releases/cloud/{prefix}alpine-{number}-x86_64{bios}-cloudinit-r{revision}.qcow2
        checksums: v{series}/releases/cloud/{prefix}alpine-{number}-x86_64{bios}-cloudinit-r{revision}.qcow2.sha512
      aarch64: &uefi
        disk: v{series}/releases/cloud/{prefix}alpine-{number}-aarch64{uefi}-cloudinit-r{revision}.qcow2
        checksums: v{series}/releases/cloud/{prefix}alpine-{number}-aarch64{uefi}-cloudinit-r{revision}.qcow2.sha512
    xen: {x86_64: *bios}
    hyperv: {x86_64: *bios}
    vmware: {x86_64: *bios}
    openstack: {x86_64: *bios, aarch64: *uefi}
