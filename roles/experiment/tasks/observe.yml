---
- name: Record the host's environment
  layercost.lab.observe:
    run: "{{ experiment_run.path }}"

- name: Record the environments of its guests
  layercost.lab.step:
    settings_from: __experiment_settings
    work: observe_guests
  delegate_to: "{{ lookup('layercost.lab.step_host') }}"
  loop: "{{ range(__experiment_loop_length if inventory_hostname in experiment_run.hypervisors else 0) | list }}"
  loop_control:
    loop_var: __experiment_visit
    label: steps
    break_when: not __experiment_step.more | default(false)
  register: __experiment_step
