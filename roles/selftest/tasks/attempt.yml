---
- name: Do the steps until one fails
  block:
    - name: Do each step
      ansible.builtin.include_tasks: step.yml
      loop: "{{ __selftest_steps }}"
      loop_control:
        loop_var: __selftest_step

  rescue:
    - name: Note the failure
      ansible.builtin.set_fact:
        selftest_steps: "{{ selftest_steps | combine({__selftest_current: __selftest_note}, recursive=true) }}"
      vars:
        __selftest_note:
          ended: "{{ now().timestamp() }}"
          # The role guest fails again after it has cleaned up, and keeps the first cause.
          failure: "{{ guest_failure | default(none) or __selftest_failure }}"
        __selftest_failure:
          task: "{{ ansible_failed_task.name }}"
          is_hidden: "{{ ansible_failed_task.no_log is truthy }}"
          result: "{{ ansible_failed_result }}"
      no_log: true
