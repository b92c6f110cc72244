---
- name: Make sure that the host has Python
  ansible.builtin.include_role:
    name: layercost.lab.toolbox
    tasks_from: python

- name: Bring the tuning to the state {{ host_tuning_state }}
  layercost.lab.host_tuning:
    state: "{{ host_tuning_state }}"
    state_dir: "{{ host_tuning_state_dir }}"
    asked_by: "{{ inventory_hostname }}"
    governor: "{{ __host_tuning_asked.governor | default(omit) }}"
    turbo: "{{ __host_tuning_asked.turbo | default(omit) }}"
    huge_pages: "{{ __host_tuning_asked.huge_pages | default(omit) }}"
    swap: "{{ __host_tuning_asked.swap | default(omit) }}"
    bridge_netfilter: "{{ __host_tuning_asked.bridge_netfilter | default(omit) }}"
    # The scenario has a tree of its own.
    root: "{{ __host_tuning_root | default(omit) }}"
  # Check mode ships no Python, and no module runs without it.
  when: toolbox_python is truthy
