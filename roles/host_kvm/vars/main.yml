---
# By ansible_facts['os_family'], the packages of each part that kvm_host_info can find missing.
__host_kvm_packages_of:
  Debian:
    bindings: [python3-libvirt, python3-lxml]
    daemon: libvirt-daemon-system
    dnsmasq: dnsmasq-base
    ip: iproute2
    iptables: iptables
    mke2fs: e2fsprogs
    qemu: "{{ ['qemu-system-arm', 'ipxe-qemu'] if __host_kvm_is_arm else 'qemu-system-x86' }}"
    qemu-img: qemu-utils
    tc: iproute2
    uefi: "{{ 'qemu-efi-aarch64' if __host_kvm_is_arm else 'ovmf' }}"
    virsh: libvirt-clients
    xorriso: xorriso
  RedHat:
    bindings: [python3-libvirt, python3-lxml]
    daemon: libvirt-daemon-kvm
    dnsmasq: dnsmasq
    ip: iproute
    iptables: iptables-nft
    mke2fs: e2fsprogs
    qemu: qemu-kvm
    qemu-img: qemu-img
    tc: iproute-tc
    uefi: "{{ 'edk2-aarch64' if __host_kvm_is_arm else 'edk2-ovmf' }}"
    virsh: libvirt-client
    xorriso: xorriso
__host_kvm_is_arm: "{{ __host_kvm_found.architecture == 'aarch64' }}"
__host_kvm_packages: "{{ __host_kvm_found.missing | map('extract', __host_kvm_packages_of[ansible_facts['os_family']]) | flatten | unique }}"
