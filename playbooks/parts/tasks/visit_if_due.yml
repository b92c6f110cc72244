---
# A loop's own condition would be judged for all of its passes before the first one runs.
- name: Visit the next stages, unless the last look found none
  ansible.builtin.include_tasks: visit.yml
  when: hostvars['localhost'].experiment_next.has_more | default(true)
