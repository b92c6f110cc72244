---
- name: Plan
  ansible.builtin.import_playbook: plan.yml

- name: Provision
  hosts: "{{ hostvars['localhost'].experiment_plan.hosts | default([]) | list }}"
  gather_facts: false
  become: true
  vars:
    experiment_host: "{{ hostvars['localhost'].experiment_plan.hosts[inventory_hostname] }}"
  tasks:
    - name: Make the local lab
      ansible.builtin.include_role:
        name: layercost.lab.local_lab
      vars:
        local_lab_docker: "{{ experiment_host.is_target }}"
        local_lab_storage_drivers: "{{ experiment_host.daemons | map(attribute='storage_driver') | select }}"
      when: experiment_host.has_private_docker

    - name: Provide Docker
      ansible.builtin.include_role:
        name: layercost.lab.docker_engine
      when: experiment_host.daemons is truthy and not experiment_host.has_private_docker

    - name: Provide what the trials need
      ansible.builtin.include_role:
        name: layercost.lab.experiment
        tasks_from: provision
