---
# Takes experiment_run. The hosts of the present stage run this, and so does the controller.
- name: Record why hosts have failed, for the report
  layercost.lab.record_failures:
    run: "{{ experiment_run.path }}"
    hosts: "{{ experiment_run.hosts }}"
  become: false
  when: inventory_hostname == 'localhost'

- name: Record each environment
  ansible.builtin.include_role:
    name: layercost.lab.experiment
    tasks_from: observe
  when: inventory_hostname in experiment_run.hosts
