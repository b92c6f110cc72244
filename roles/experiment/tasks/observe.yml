---
- name: Set the connection of a guest that the lab made
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: connect
  when: inventory_hostname in experiment_run.guests

- name: Record the environment of any other host
  layercost.lab.observe:
    run: "{{ experiment_run.path }}"
  register: __experiment_observed
  when: inventory_hostname not in experiment_run.guests

- name: Record the environments of its guests
  ansible.builtin.include_tasks: observe_guests.yml
  when: inventory_hostname in experiment_run.hypervisors
