---
galaxy_info:
  author: The layercost.lab maintainers
  description: Make the volumes, the bind directory and the data container that Docker stacks store their data in.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  platforms:
    - name: GenericLinux
      versions: [all]
dependencies: []
