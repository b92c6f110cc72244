---
debian:
  title: Debian
  user: layercost
  become: sudo
  version: "13"
ubuntu:
  title: Ubuntu
  user: layercost
  become: sudo
  version: "24.04"
debian_local:
  title: Debian
  user: layercost
  become: sudo
cloud_init:
  title: Cloud-init image
  user: layercost
  become: sudo
  needs_image: true
centos_atomic:
  title: CentOS Atomic Host
  user: centos
  become: sudo
  needs_image: true
  ended: CentOS Atomic Host ended in 2019 and gets no security fixes. Its successor is Fedora CoreOS.
prepared:
  title: Prepared image
  user: root
  become: sudo
  needs_image: true
  prepared: true
cargos:
  title: CargOS
  user: root
  become: sudo
  needs_image: true
  prepared: true
  ended: CargOS has not been developed since 2017 and gets no security fixes.
