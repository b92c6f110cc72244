---
galaxy_info:
  author: The layercost.lab maintainers
  description: Install Xen beside plain Linux, switch between the two, and make dom0 ready for guests.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  platforms:
    - name: Debian
      versions: [all]
    - name: Ubuntu
      versions: [all]
dependencies: []
