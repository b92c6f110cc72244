---
- name: Record the environments of the machine's guests
  layercost.lab.step:
    settings_from: __experiment_settings
    work: observe_guests
  delegate_to: "{{ lookup('layercost.lab.step_host') }}"
  loop: "{{ range(__experiment_loop_length) | list }}"
  loop_control:
    loop_var: __experiment_visit
    label: steps
    break_when: not __experiment_step.more | default(false)
  register: __experiment_step
