---
# Paths are below the mirror. They may name the version, the groups of its pattern, and the architecture.
fedora_coreos:
  title: Fedora CoreOS
  user: core
  become: sudo
  config: ignition
  version: stable
  streams: [stable, testing, next]
  version_pattern: '\d+\.\d{8}\.(?P<series>\d+)\.\d+'
  version_example: 44.20260707.3.1, or name a stream (stable, testing, next)
  series_names: {"3": stable, "2": testing, "1": next}
  mirror: https://builds.coreos.fedoraproject.org
  images:
    qemu:
      x86_64: &fedora_coreos
        disk: prod/streams/{series_name}/builds/{version}/{architecture}/fedora-coreos-{version}-qemu.{architecture}.qcow2.xz
        checksums: &meta prod/streams/{series_name}/builds/{version}/{architecture}/meta.json
      aarch64: *fedora_coreos
    # There is no image for Xen. This one reads its config from a drive.
    xen:
      x86_64:
        disk: prod/streams/{series_name}/builds/{version}/{architecture}/fedora-coreos-{version}-proxmoxve.x86_64.qcow2.xz
        checksums: *meta
    hyperv:
      x86_64:
        disk: prod/streams/{series_name}/builds/{version}/{architecture}/fedora-coreos-{version}-hyperv.x86_64.vhdx.zip
        checksums: *meta
    vmware:
      x86_64:
        disk: prod/streams/{series_name}/builds/{version}/{architecture}/fedora-coreos-{version}-vmware.x86_64.ova
        checksums: *meta
    openstack:
      x86_64: &fedora_coreos_openstack
        disk: prod/streams/{series_name}/builds/{version}/{architecture}/fedora-coreos-{version}-openstack.{architecture}.qcow2.xz
        checksums: *meta
      aarch64: *fedora_coreos_openstack
  # The same images in a stream's metadata: the artifact, and its format.
  stream_images:
    qemu: [qemu, qcow2.xz]
    xen: [proxmoxve, qcow2.xz]
    hyperv: [hyperv, vhdx.zip]
    vmware: [vmware, ova]
    openstack: [openstack, qcow2.xz]
  firmware: {hyperv: uefi}
  secure_boot: {hyperv: MicrosoftUEFICertificateAuthority}
  fw_cfg_key: opt/com.coreos/config
  network: NetworkManager
  updates_off:
    files:
      /etc/zincati/config.d/90-layercost.toml: "[updates]\nenabled = false\n"
    units: [zincati.service]

flatcar:
  title: Flatcar
  user: core
  become: sudo
  config: ignition
  version: 4593.2.5
  version_pattern: '\d+\.\d+\.\d+'
  version_example: 4593.2.5
  mirror: https://stable.release.flatcar-linux.net
  images:
    qemu:
      x86_64:
        disk: amd64-usr/{version}/flatcar_production_qemu_image.img
        checksums: amd64-usr/{version}/flatcar_production_qemu_image.img.DIGESTS
      aarch64:
        disk: arm64-usr/{version}/flatcar_production_qemu_uefi_image.img
        checksums: arm64-usr/{version}/flatcar_production_qemu_uefi_image.img.DIGESTS
    xen:
      x86_64:
        disk: amd64-usr/{version}/flatcar_production_proxmoxve_image.img
        checksums: amd64-usr/{version}/flatcar_production_proxmoxve_image.img.DIGESTS
    hyperv:
      x86_64:
        disk: amd64-usr/{version}/flatcar_production_hyperv_vhdx_image.vhdx.zip
        checksums: amd64-usr/{version}/flatcar_production_hyperv_vhdx_image.vhdx.zip.DIGESTS
    vmware:
      x86_64:
        disk: amd64-usr/{version}/flatcar_production_vmware_ova.ova
        checksums: amd64-usr/{version}/flatcar_production_vmware_ova.ova.DIGESTS
    openstack:
      x86_64:
        disk: amd64-usr/{version}/flatcar_production_openstack_image.img
        checksums: amd64-usr/{version}/flatcar_production_openstack_image.img.DIGESTS
  # Its boot loader is not signed, so Secure Boot stays off.
  firmware: {hyperv: uefi}
  fw_cfg_key: opt/org.flatcar-linux/config
  network: networkd
  updates_off:
    files:
      /etc/flatcar/update.conf: "SERVER=disabled\nREBOOT_STRATEGY=off\n"
    units: [update-engine.service, locksmithd.service]
