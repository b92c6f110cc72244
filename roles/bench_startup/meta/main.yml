---
galaxy_info:
  author: The layercost.lab maintainers
  description: Measure the time from the start of a container or a guest to its first answer.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  platforms:
    - name: GenericLinux
      versions: [all]
dependencies: []
