---
galaxy_info:
  author: The layercost.lab maintainers
  description: Measure the stock-trading application under a load that rises in steps.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  platforms:
    - name: GenericLinux
      versions: [all]
dependencies: []
