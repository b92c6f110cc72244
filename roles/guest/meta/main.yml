---
galaxy_info:
  author: The layercost.lab maintainers
  description: Make, reset, pause and remove a guest on any of the lab's hypervisors.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  platforms:
    - name: GenericLinux
      versions: [all]
dependencies: []
