---
galaxy_info:
  author: The layercost.lab maintainers
  description: Set the CPU governor, turbo, huge pages and swap for benchmarks, and restore them.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  platforms:
    - name: GenericLinux
      versions: [all]
dependencies: []
