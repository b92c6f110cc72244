---
# Four systems on each of four hypervisors: sixteen guests, from kvm-alpine to esxi-centos_atomic.
# docs/matrix.md explains every key.
plugin: layercost.lab.matrix
hypervisors:
  kvm: {host: srv1}
  xen: {host: srv1}
  hyperv: {host: srv1-win}
  esxi: {host: srv1-esxi}
systems:
  alpine:
  fedora_coreos:
  rancheros:
  # It has ended, so the image is your own.
  centos_atomic: {vars: {guest_image: /srv/images/centos-atomic.qcow2}}
# Free addresses on the network of the bridges. KVM's guests start at .21, Xen's at .31, and so on.
addresses: 192.0.2.21-192.0.2.60/24
addresses_per_hypervisor: 10
# The preset `databases` needs more memory than this. Without guest_memory, guests get what the experiment needs.
vars: {guest_cpus: 4, guest_memory: 6g, guest_gateway: 192.0.2.1, guest_dns: [192.0.2.1]}
