---
# Makes the plan that every step but `report` needs. It depends on what the hosts have booted, and on their sizes.
- name: Check the variables and the command line
  ansible.builtin.import_playbook: check_variables.yml
  vars:
    __limit: refused

- name: Plan
  hosts: localhost
  gather_facts: false
  become: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tags: always
  tasks:
    - name: Find out which hosts take part
      ansible.builtin.include_role:
        name: layercost.lab.experiment
      vars:
        __experiment_asks_hosts: true
        __experiment_for_preflight: "{{ 'preflight' in __checked.steps }}"
      when: __checked.needs_plan

- name: Ask the hosts what they are
  hosts: "{{ hostvars['localhost'].experiment_plan.hardware_hosts | default({}) | list }}"
  gather_facts: false
  become: true
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  # Silence is an answer. After an error, nothing says which stage can run.
  any_errors_fatal: true
  tags: always
  vars:
    __plan: "{{ hostvars['localhost'].experiment_plan }}"
  tasks:
    - name: Ask a machine with several systems which it has booted
      layercost.lab.boot_info:
      register: experiment_boot
      # The preflight names the error, beside all others.
      ignore_errors: "{{ 'preflight' in hostvars['localhost'].__checked.steps }}" # noqa: ignore-errors
      when: inventory_hostname in __plan.unasked

    - name: Ask for the CPUs and caches
      layercost.lab.hardware_info:
        host: "{{ __plan.hardware_hosts[inventory_hostname] }}"
      register: experiment_hardware
      # The host's next task fails in the same way, and stops no other.
      ignore_errors: true # noqa: ignore-errors

- name: Plan for those hosts
  hosts: localhost
  gather_facts: false
  become: false
  become_method: "{{ lookup('layercost.lab.become_method') }}"
  tags: always
  tasks:
    - name: Size the benchmarks, and print the plan
      ansible.builtin.include_role:
        name: layercost.lab.experiment
      vars:
        __experiment_for_preflight: "{{ 'preflight' in __checked.steps }}"
      when: __checked.needs_plan
