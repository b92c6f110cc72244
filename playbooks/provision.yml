---
- name: Plan
  ansible.builtin.import_playbook: parts/plan_for_boots.yml

- name: Install the hypervisors that later stages reboot into
  hosts: "{{ hostvars['localhost'].experiment_plan.early_install_play | default([]) }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  vars:
    __roles: "{{ hostvars['localhost'].experiment_plan.early_installs }}"
  tasks:
    - name: Pass over a bystander
      ansible.builtin.meta: end_host
      when: inventory_hostname not in __roles

    - name: Make sure that the host has Python
      ansible.builtin.include_role:
        name: layercost.lab.toolbox
        tasks_from: python

    - name: Install the hypervisor, and leave the default boot as it is
      ansible.builtin.include_role:
        name: layercost.lab.{{ __roles[inventory_hostname] }}
        tasks_from: lab_install

- name: Provision for the stages that the machines have booted
  ansible.builtin.import_playbook: parts/provision_stage.yml
