---
- name: Install Xen
  ansible.builtin.import_tasks: install.yml

- name: Make dom0 ready for guests
  ansible.builtin.include_tasks: dom0.yml
  # Check mode has installed nothing.
  when: __host_xen_found.boot == 'xen' and not (ansible_check_mode and __host_xen_found.missing is truthy)

- name: Tune Xen as an experiment's plan asks
  ansible.builtin.include_tasks: tune.yml
  vars:
    __host_xen_tuning: "{{ experiment_host.tuning | default(none) or {} }}"
  when: __host_xen_found.boot == 'xen' and __host_xen_tuning is truthy

- name: Say how to make guests here
  ansible.builtin.set_fact:
    host_xen_hypervisor:
      uri: xen:///system
      python: /usr/bin/python3
      accelerator: xen
      network: layercost-xen
      modes: "{{ __host_xen_found.modes }}"
  when: __host_xen_found.boot == 'xen'
