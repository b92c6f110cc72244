---
# Takes each machine to its next stage, provisions that, and measures. Every host of the plan runs this, and so does the
# controller.
- name: Find the hosts to reboot
  layercost.lab.stage:
    run: "{{ experiment_plan.run.path }}"
    tried: "{{ experiment_plan.tried }}"
    state: planned
  register: experiment_next
  become: false
  when: inventory_hostname == 'localhost'

- name: Boot the other system
  ansible.builtin.include_role:
    name: layercost.lab.experiment
    tasks_from: reboot
  vars:
    experiment_next_boot: "{{ hostvars['localhost'].experiment_next.reboots[inventory_hostname] }}"
  when: inventory_hostname in hostvars['localhost'].experiment_next.reboots | default({})

- name: Choose the trials that the boots allow
  layercost.lab.stage:
    run: "{{ experiment_plan.run.path }}"
    tried: "{{ experiment_plan.tried }}"
    state: begun
  register: experiment_plan
  become: false
  when: inventory_hostname == 'localhost'

- name: Provision and measure, unless the controller has failed
  when: "'localhost' in ansible_play_hosts"
  block:
    - name: Provision
      ansible.builtin.import_tasks: provision_stage.yml

    - name: Observe
      ansible.builtin.import_tasks: observe.yml

    - name: Run each machine's trials
      ansible.builtin.include_role:
        name: layercost.lab.experiment
        tasks_from: trials
      when: inventory_hostname in experiment_run.targets
