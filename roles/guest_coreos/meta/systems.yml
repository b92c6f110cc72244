---
fedora_coreos:
  title: Fedora CoreOS
  user: core
  become: sudo
  version: stable
flatcar:
  title: Flatcar
  user: core
  become: sudo
  version: 4593.2.5
