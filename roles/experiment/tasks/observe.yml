---
- name: Record the host's environment
  layercost.lab.observe:
    run: "{{ experiment_run.path }}"
