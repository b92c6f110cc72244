---
- name: Remove all that the collection made
  # A pattern, since naming a group that the inventory lacks gives a warning.
  hosts: ~lab_(metal|guests|kvm|xen|clients|local)$
  gather_facts: false
  become: true
  tasks:
    - name: Remove data, containers and toolboxes
      ansible.builtin.import_role:
        name: layercost.lab.experiment
        tasks_from: teardown

    - name: Remove the local lab
      ansible.builtin.include_role:
        name: layercost.lab.local_lab
      vars:
        local_lab_state: absent
      when: experiment_cleanup.host.has_private_docker
