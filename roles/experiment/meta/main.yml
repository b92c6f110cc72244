---
galaxy_info:
  author: The layercost.lab maintainers
  description: Plan an experiment, provision its hosts, and run its trials.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  platforms:
    - name: GenericLinux
      versions: [all]
dependencies: []
