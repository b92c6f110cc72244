---
galaxy_info:
  author: The layercost.lab maintainers
  description: Make a host ready for KVM guests, with libvirt and a pool and a network of the lab's own.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  platforms:
    - name: Debian
      versions: [all]
    - name: EL
      versions: [all]
    - name: Ubuntu
      versions: [all]
dependencies: []
