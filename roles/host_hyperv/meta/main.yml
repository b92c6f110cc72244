---
galaxy_info:
  author: The layercost.lab maintainers
  description: Make a Windows Server ready for Hyper-V guests, with a switch and a directory of the lab's own.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  platforms:
    - name: Windows
      versions: [all]
dependencies: []
