---
- name: Plan
  ansible.builtin.import_playbook: ../plan.yml
  vars:
    __experiment_asks_hosts: true

- name: Prepare the hosts that run no Linux
  ansible.builtin.import_playbook: without_shell.yml

- name: Find out what the machines with several systems have booted
  hosts: "{{ hostvars['localhost'].experiment_plan.unasked | default([]) }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  # Silence is an answer. After an error, nothing says which stage can run.
  any_errors_fatal: true
  tasks:
    - name: Ask the host
      layercost.lab.boot_info:
      register: experiment_boot

- name: Find out how large the machines are
  hosts: "{{ hostvars['localhost'].experiment_plan.hardware_hosts | default({}) | list }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tasks:
    - name: Ask the host for its CPUs and caches
      layercost.lab.hardware_info:
        host: "{{ hostvars['localhost'].experiment_plan.hardware_hosts[inventory_hostname] }}"
      register: experiment_hardware

- name: Plan for those boots and sizes
  hosts: "{{ ['localhost'] if 'unasked' in hostvars['localhost'].experiment_plan | default({}) else [] }}"
  gather_facts: false
  become: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tasks:
    - name: Plan again
      ansible.builtin.include_role:
        name: layercost.lab.experiment
