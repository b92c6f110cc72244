---
- name: Find the next stages
  hosts: &staged "{{ ['localhost'] if __plan.asked | default([]) and 'path' in __plan.run else [] }}"
  gather_facts: false
  become: false
  vars: &plan
    __plan: "{{ hostvars['localhost'].experiment_plan | default({}) }}"
  tasks:
    - name: Find the hosts to reboot
      layercost.lab.stage:
        run: "{{ experiment_plan.run.path }}"
        tried: "{{ experiment_plan.tried }}"
        state: planned
      register: experiment_next

- name: Reboot for the next stage
  hosts: "{{ hostvars['localhost'].experiment_next.reboots | default({}) | list }}"
  gather_facts: false
  become: true
  tasks:
    - name: Boot the other system
      ansible.builtin.include_role:
        name: layercost.lab.experiment
        tasks_from: reboot
      vars:
        experiment_next_boot: "{{ hostvars['localhost'].experiment_next.reboots[inventory_hostname] }}"

- name: Begin the next stages
  hosts: *staged
  gather_facts: false
  become: false
  vars: *plan
  tasks:
    - name: Choose the trials that the boots allow
      layercost.lab.stage:
        run: "{{ experiment_plan.run.path }}"
        tried: "{{ experiment_plan.tried }}"
        state: begun
      register: experiment_plan

- name: Provision them
  ansible.builtin.import_playbook: provision_stage.yml

- name: Measure them
  ansible.builtin.import_playbook: measure_stage.yml
