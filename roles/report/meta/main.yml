---
galaxy_info:
  author: The layercost.lab maintainers
  description: Write and print the report of a run, or of a file of samples.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
dependencies: []
