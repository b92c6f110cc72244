---
- name: Set the connection of a guest that the lab made
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: connect
  when: inventory_hostname in experiment_run.guests

- name: Record the environment of any other host
  layercost.lab.observe:
    run: "{{ experiment_run.path }}"
  when: inventory_hostname not in experiment_run.guests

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
