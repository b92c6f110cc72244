---
galaxy_info:
  author: The layercost.lab maintainers
  description: Make a project in an existing OpenStack cloud ready for the lab's guests.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  platforms:
    - name: GenericLinux
      versions: [all]
dependencies: []
