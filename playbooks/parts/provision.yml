---
# Ansible ends a playbook when one play loses all of its hosts. The controller is in this one, so a host that fails
# stops no other, and the report gives its cause.
- name: Provision for the stages that the machines have booted
  hosts: "{{ ['localhost'] + hostvars['localhost'].experiment_plan.all_hosts | default([]) }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tags: provision
  tasks:
    - name: Provision
      ansible.builtin.import_tasks: tasks/provision_stage.yml
