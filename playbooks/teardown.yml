---
- name: Remove all that the collection made
  # A pattern, since naming a group that the inventory lacks gives a warning.
  hosts: ~lab_(metal|guests|kvm|xen|clients|local)$
  gather_facts: false
  become: true
  tasks:
    - name: Leave the lab's own guests to their hosts
      ansible.builtin.meta: end_host
      when: guest_os | default('') is truthy

    - name: End the trials, or refuse while a run is measuring
      ansible.builtin.import_role:
        name: layercost.lab.experiment
        tasks_from: cleanup

    - name: Restore what was tuned
      ansible.builtin.include_role:
        name: layercost.lab.host_tuning
      vars:
        host_tuning_state: absent

    - name: Remove the guests, and their pool and network
      when: experiment_cleanup.host.hypervisor is truthy
      block:
        - name: Remove the guests
          ansible.builtin.include_role:
            name: layercost.lab.guest
            tasks_from: remove_all

        - name: Remove the pool and the network
          ansible.builtin.include_role:
            name: layercost.lab.host_kvm
          vars:
            host_kvm_state: absent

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
