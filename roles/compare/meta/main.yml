---
galaxy_info:
  author: The layercost.lab maintainers
  description: Fail if an overhead has grown, or is beyond its budget.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
dependencies: []
