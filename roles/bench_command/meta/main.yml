---
galaxy_info:
  author: The layercost.lab maintainers
  description: Time your own command, and read metrics from its output.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  platforms:
    - name: GenericLinux
      versions: [all]
dependencies: []
