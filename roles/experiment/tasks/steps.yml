---
- name: Run trials
  layercost.lab.step:
    settings_from: __experiment_settings
  delegate_to: "{{ lookup('layercost.lab.step_host') }}"
  loop: "{{ [] if __experiment_finished else range(__experiment_loop_length) | list }}"
  loop_control:
    loop_var: __experiment_visit
    label: steps
    break_when: not __experiment_step.more | default(false)
  register: __experiment_step

- name: Note whether trials are left
  ansible.builtin.set_fact:
    __experiment_finished: "{{ __experiment_step.results[-1].finished }}"
  when: not __experiment_finished
