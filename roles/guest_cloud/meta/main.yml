---
galaxy_info:
  author: The layercost.lab maintainers
  description: Give the image and the config of a guest that runs Debian, Ubuntu, or any cloud-init or prepared image.
  license: GPL-3.0-or-later
  min_ansible_version: "2.19"
  platforms:
    - name: GenericLinux
      versions: [all]
dependencies: []
