---
galaxy_info:
  author: The layercost.lab maintainers
  description: Build a root filesystem of benchmark programs once, and put it on each host that lacks it.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  platforms:
    - name: GenericLinux
      versions: [all]
dependencies: []
