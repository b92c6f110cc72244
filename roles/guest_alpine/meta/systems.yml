---
alpine:
  title: Alpine
  user: alpine
  become: doas
  version: 3.24.1
