---
# Twice what the engine uses before it asks for a new loop, so that it never ends within a trial.
__experiment_loop_length: 4000

__experiment_settings:
  run: "{{ experiment_run.path }}"
  lease_wait: "{{ experiment_lease_wait }}"
