---
# Takes each machine to its next stage, provisions that, and measures. Every host of the plan runs this, and so does the
# controller. The steps are those of provision_stage.yml and measure_stage.yml.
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
  vars:
    __stage: "{{ hostvars['localhost'].experiment_plan }}"
    experiment_run: "{{ __stage.run }}"
  block:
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

    - name: Provide the cluster
      ansible.builtin.include_tasks: provision_node.yml
      when: inventory_hostname in __stage.nodes

    - name: Free the machines that are still held for their guests
      layercost.lab.lease:
        state: released
      when: inventory_hostname in __stage.hypervisors

    - name: Record each environment
      ansible.builtin.include_role:
        name: layercost.lab.experiment
        tasks_from: observe
      when: inventory_hostname in experiment_run.hosts

    - name: Run each machine's trials
      ansible.builtin.include_role:
        name: layercost.lab.experiment
        tasks_from: trials
      when: inventory_hostname in experiment_run.targets
