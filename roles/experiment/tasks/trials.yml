---
- name: Begin with trials to run
  ansible.builtin.set_fact:
    __experiment_finished: false

# Not recursion: each level of includes makes every later task slower.
- name: Run the machine's trials, a few thousand steps to a loop
  ansible.builtin.include_tasks: steps.yml
  loop: "{{ range(experiment_run.loops) | list }}"
  loop_control:
    loop_var: __experiment_loop
