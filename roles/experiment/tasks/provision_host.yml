---
# For a host that exists already, as opposed to a guest that the lab makes. Takes experiment_host.
- name: Make sure that a host of guests has Python
  ansible.builtin.include_role:
    name: layercost.lab.toolbox
    tasks_from: python
  when: experiment_host.provider_roles is truthy and experiment_host.has_shell and not experiment_host.in_local_lab

- name: Check that the hypervisor can work, before anything is installed
  ansible.builtin.include_role:
    name: layercost.lab.{{ __experiment_role }}
    tasks_from: lab_check
  loop: "{{ experiment_host.check_roles }}"
  loop_control: &role
    loop_var: __experiment_role

- name: Make the local lab
  ansible.builtin.include_role:
    name: layercost.lab.local_lab
    tasks_from: lab_present
  when: experiment_host.in_local_lab

- name: Install the runtimes
  ansible.builtin.include_role:
    name: layercost.lab.{{ __experiment_role }}
    tasks_from: lab_install
  loop: "{{ experiment_host.install_roles }}"
  loop_control: *role

- name: Tune the host, if that is asked for
  ansible.builtin.include_role:
    name: layercost.lab.host_tuning
  vars:
    # The plan may have added this one.
    host_tuning_bridge_netfilter: "{{ (experiment_host.tuning or {}).bridge_netfilter | default('') }}"
  when: experiment_host.is_tunable

- name: Provide the hypervisor
  ansible.builtin.include_role:
    name: layercost.lab.{{ __experiment_role }}
  loop: "{{ experiment_host.provider_roles }}"
  loop_control: *role

- name: Provide what the trials need
  ansible.builtin.include_tasks: provision.yml
  when: experiment_host.has_shell

- name: Try the meters
  ansible.builtin.include_role:
    name: layercost.lab.monitor
  when: experiment_host.has_meter
