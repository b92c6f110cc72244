---
# Provisions the present stage. Every host of the plan runs this, and so does the controller.
- name: Provision, and keep the cause of a failure
  vars:
    __stage: "{{ hostvars['localhost'].experiment_plan }}"
  block:
    - name: Install a hypervisor that a later stage reboots into
      ansible.builtin.include_tasks: install_early.yml
      when: inventory_hostname in __stage.early_installs | default({})

    - name: Provide the runtimes, the hypervisor and the toolboxes
      ansible.builtin.include_role:
        name: layercost.lab.experiment
        tasks_from: provision_host
      vars:
        experiment_host: "{{ __stage.hosts[inventory_hostname] }}"
      when: inventory_hostname in __stage.existing

    - name: Provide the guests
      ansible.builtin.include_tasks: provision_guest.yml
      when: inventory_hostname in __stage.guests

    # The host does this, since a guest that has failed or is unreachable runs no further task.
    - name: Remove the guests that were left half made in a cloud, where they would cost money
      layercost.lab.guest_removal:
        unfinished: "{{ __stage.guests | intersect(ansible_play_hosts_all) }}"
      when: inventory_hostname in __stage.hypervisors and __stage.hosts[inventory_hostname].is_cloud

    - name: Provide the cluster
      ansible.builtin.include_tasks: provision_node.yml
      when: inventory_hostname in __stage.nodes

    - name: Free the machines that are still held for their guests
      layercost.lab.lease:
        state: released
      when: inventory_hostname in __stage.hypervisors

  rescue:
    - name: Keep the cause for the report
      ansible.builtin.set_fact:
        __experiment_failure:
          task: "{{ ansible_failed_task.name }}"
          is_hidden: "{{ ansible_failed_task.no_log is truthy }}"
          result: "{{ ansible_failed_result }}"
      no_log: true

    - name: Stay failed
      ansible.builtin.fail:
        msg: "{{ inventory_hostname }} could not be provisioned, for the cause above."
