---
galaxy_info:
  author: The layercost.lab maintainers
  description: Make a lab host out of a network namespace, with a private Docker daemon and libvirt if asked.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  platforms:
    - name: Debian
      versions: [all]
    - name: Ubuntu
      versions: [all]
dependencies: []
