---
- name: Plan the trials on this host
  layercost.lab.plan: &plan
    experiment:
      name: "{{ experiment_benchmark }}-{{ inventory_hostname }}"
      stacks: "{{ [{'runtime': 'native', 'client': 'local'} | combine(experiment_stack, {'target': inventory_hostname})] }}"
      workloads:
        - benchmark: "{{ experiment_benchmark }}"
      rounds: 1
      # The samples include the monitor's, which only whole trials have.
      turns: false
    rounds: "{{ experiment_rounds }}"
    scale: "{{ experiment_scale }}"
    results_dir: "{{ experiment_results_dir and experiment_results_dir ~ '/alone' }}"
    benchmark_paths: "{{ experiment_benchmark_paths }}"
    alone: true
  register: __experiment_unsized

- name: Ask the hosts for their CPUs and caches, if a size depends on them
  layercost.lab.hardware_info:
    host: "{{ __experiment_asked.value }}"
  delegate_to: "{{ __experiment_asked.key }}"
  loop: "{{ __experiment_unsized.hardware_hosts | default({}) | dict2items }}"
  loop_control:
    loop_var: __experiment_asked
    label: "{{ __experiment_asked.key }}"
  register: __experiment_hardware
  failed_when: __experiment_hardware.hardware is none

- name: Start the run
  layercost.lab.plan:
    <<: *plan
    hardware: "{{ __experiment_hardware.results }}"
    start: true
  register: __experiment_alone
  # Measuring leaves the host as it was.
  changed_when: false

- name: Wake this host, if it is a guest that the lab made
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: start
  when: inventory_hostname in __experiment_alone.guests

- name: Provision this host
  ansible.builtin.include_tasks: provision.yml
  vars:
    experiment_host: "{{ __experiment_alone.hosts[inventory_hostname] }}"
    toolbox_state_dir: "{{ experiment_host.state_dir }}"

- name: Put the toolbox on the other hosts of the trial
  ansible.builtin.include_role:
    name: layercost.lab.toolbox
    apply:
      delegate_to: "{{ __experiment_other }}"
  vars:
    toolbox_families: "{{ __experiment_alone.hosts[__experiment_other].toolboxes }}"
    toolbox_workload_images: "{{ __experiment_alone.hosts[__experiment_other].images }}"
    toolbox_files: "{{ __experiment_alone.hosts[__experiment_other].files.values() | list }}"
    toolbox_state_dir: "{{ __experiment_alone.hosts[__experiment_other].state_dir }}"
    toolbox_docker_hosts: []
  loop: "{{ __experiment_alone.hosts | difference([inventory_hostname]) }}"
  loop_control:
    loop_var: __experiment_other
  when: __experiment_alone.hosts[__experiment_other].has_shell

- name: Measure
  when: not ansible_check_mode
  vars:
    experiment_run: "{{ __experiment_alone.run }}"
  block:
    - name: Record the environments
      layercost.lab.observe:
        run: "{{ experiment_run.path }}"
      delegate_to: "{{ __experiment_other }}"
      loop: "{{ __experiment_alone.existing }}"
      loop_control:
        loop_var: __experiment_other

    - name: Record those of guests that the lab made
      ansible.builtin.include_tasks: observe_guests.yml
      when: inventory_hostname in __experiment_alone.guests

    - name: Run the trials
      ansible.builtin.import_tasks: trials.yml

    - name: Tell the hosts that the run is over
      layercost.lab.unmark_run:
        run: "{{ experiment_run.path }}"
      delegate_to: "{{ __experiment_other }}"
      loop: "{{ __experiment_alone.existing }}"
      loop_control:
        loop_var: __experiment_other

    - name: Write the report
      layercost.lab.report:
        run: "{{ experiment_run.path }}"
        return_samples: true
        pages: false
      register: experiment_result
      changed_when: false
      failed_when: not experiment_result.complete
