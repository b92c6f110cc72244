---
# The tests run their playbooks in a namespace with no route out, where no toolbox could be built.
- name: Fill the controller's cache
  hosts: local
  gather_facts: false
  become: true
  roles:
    - layercost.lab.toolbox
