---
- name: Provide a Python, unless an earlier call has
  ansible.builtin.include_tasks: python_choose.yml
  when: __toolbox_python_request not in __toolbox_python_served | default([])
