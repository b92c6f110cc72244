---
toy:
  title: Toy system
  user: root
  become: sudo
