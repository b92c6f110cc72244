---
ansible:
  playbooks:
    cleanup: ../cleanup.yml
