---
- name: Plan
  ansible.builtin.import_playbook: ../plan.yml

- name: Prepare the hosts that run no Linux
  ansible.builtin.import_playbook: without_shell.yml

- name: Find out what the machines with several systems have booted
  hosts: "{{ hostvars['localhost'].experiment_plan.unasked | default([]) }}"
  gather_facts: false
  become: true
  # Silence is an answer. After an error, nothing says which stage can run.
  any_errors_fatal: true
  tasks:
    - name: Ask the host
      layercost.lab.boot_info:
      register: experiment_boot

- name: Plan for those boots
  hosts: "{{ ['localhost'] if 'unasked' in hostvars['localhost'].experiment_plan | default({}) else [] }}"
  gather_facts: false
  become: false
  tasks:
    - name: Plan again
      ansible.builtin.include_role:
        name: layercost.lab.experiment
