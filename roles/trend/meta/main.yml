---
galaxy_info:
  author: The layercost.lab maintainers
  description: Show each overhead across many runs, with what changed between them.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
dependencies: []
