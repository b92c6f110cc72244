---
rancheros:
  title: RancherOS
  user: rancher
  become: sudo
  version: 1.5.8
  ended: RancherOS has had no release, and so no security fix, since February 2021. Its successor is BurmillaOS.
burmillaos:
  title: BurmillaOS
  user: rancher
  become: sudo
  version: 2.0.5
