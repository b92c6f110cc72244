---
galaxy_info:
  author: The layercost.lab maintainers
  description: Make an ESXi host ready for the lab's guests, directly or through vCenter.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  platforms:
    - name: vSphere
      versions: [all]
dependencies: []
