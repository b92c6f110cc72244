---
galaxy_info:
  author: The layercost.lab maintainers
  description: Take one small guest through its whole life, and write a report of it.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  platforms:
    - name: GenericLinux
      versions: [all]
dependencies: []
