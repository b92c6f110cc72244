---
- name: Plan
  ansible.builtin.import_playbook: parts/plan_for_boots.yml

- name: Install Xen where a later stage needs it
  hosts: >-
    {{ hostvars['localhost'].experiment_plan.xen_hosts | default([]) + hostvars['localhost'].experiment_plan.xen_standby | default([]) }}
  gather_facts: false
  become: true
  tasks:
    - name: Let the controller only stand by
      ansible.builtin.meta: end_host
      when: inventory_hostname not in hostvars['localhost'].experiment_plan.xen_hosts

    - name: Make sure that the host has Python
      ansible.builtin.include_role:
        name: layercost.lab.toolbox
        tasks_from: python

    - name: Install Xen, and leave the default boot as it is
      ansible.builtin.include_role:
        name: layercost.lab.host_xen
        tasks_from: install

- name: Provision for the stages that the machines have booted
  ansible.builtin.import_playbook: parts/provision_stage.yml
