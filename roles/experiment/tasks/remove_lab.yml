---
# The playbook teardown, for all of the lab's hosts together.
- name: Find out what the host is
  layercost.lab.lab_host_info:
  register: experiment_lab_host

- name: Look for a run
  layercost.lab.host_cleanup:
    only_ask: true
    ended_run: "{{ experiment_ended_run }}"
  register: __experiment_asked
  when: not experiment_lab_host.is_own_guest

- name: Look for a run on the hosts of the same machines and cluster that --limit has left out # noqa: run-once[task]
  layercost.lab.host_cleanup:
    only_ask: true
    ended_run: "{{ experiment_ended_run }}"
    # Its machine may have booted another system.
    may_be_silent: true
  delegate_to: "{{ item }}"
  loop: >-
    {{ ansible_play_hosts | map('extract', hostvars, ['experiment_lab_host', 'related']) | flatten | difference(ansible_play_hosts_all) }}
  register: __experiment_others_asked
  run_once: true

- name: Touch no host while a run is measuring on any # noqa: run-once[task]
  ansible.builtin.fail:
    msg: "{{ __experiment_refusals | join(' ') }}"
  vars:
    __experiment_answers: "{{ ansible_play_hosts | map('extract', hostvars, '__experiment_asked') + __experiment_others_asked.results }}"
    __experiment_refusals: "{{ __experiment_answers | map(attribute='refusal', default='') | select }}"
  when: __experiment_refusals is truthy
  run_once: true

- name: Take the lab's own guests out of their cluster
  ansible.builtin.include_role: &leave_cluster
    name: layercost.lab.{{ experiment_lab_host.cluster_roles | first }}
    tasks_from: lab_cluster_absent
  when: experiment_lab_host.is_own_guest and experiment_lab_host.cluster_roles is truthy

- name: Leave the lab's own guests to their hosts
  ansible.builtin.meta: end_host
  when: experiment_lab_host.is_own_guest

- name: End the trials
  ansible.builtin.import_tasks: cleanup.yml

# Not if any node has refused, since what runs in the cluster may belong to that node's run.
- name: Take the host out of its cluster
  when:
    - experiment_lab_host.cluster_roles is truthy
    - experiment_lab_host.nodes | map('extract', hostvars) | map(attribute='experiment_cleanup', default={}) | select('failed') | list is falsy
  block:
    - name: Remove what the lab has in the cluster
      ansible.builtin.include_role: *leave_cluster

  rescue:
    - name: Go on with the rest
      ansible.builtin.set_fact:
        __experiment_cluster_failure: "{{ ansible_failed_result.msg | default('') }}"

- name: Restore what was tuned
  ansible.builtin.include_role:
    name: layercost.lab.host_tuning
  vars:
    host_tuning_state: absent
  when: experiment_lab_host.has_shell

- name: Find out what a host that the lab reboots has booted
  layercost.lab.boot_info:
  register: __experiment_booted
  when: experiment_lab_host.providers | selectattr('can_switch') | list is truthy

# The role of a hypervisor that is not booted removes its guests' files itself, below.
- name: Remove the guests
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: remove_all
  vars:
    guest_hypervisor: "{{ __experiment_provider.name }}"
  loop: "{{ experiment_lab_host.providers }}"
  loop_control: &provider
    loop_var: __experiment_provider
    label: "{{ __experiment_provider.name }}"
  when: not __experiment_provider.can_switch or __experiment_booted.boot == __experiment_provider.boot

- name: Remove their storage and network
  ansible.builtin.include_role: &provider_absent
    name: layercost.lab.{{ __experiment_provider.role }}
    tasks_from: lab_absent
  loop: "{{ experiment_lab_host.providers | rejectattr('can_switch') }}"
  loop_control: *provider

- name: Leave a host that has no shell, and so has nothing else
  ansible.builtin.meta: end_host
  when: not experiment_lab_host.has_shell

- name: Remove data, containers and toolboxes
  ansible.builtin.import_tasks: teardown.yml

- name: Remove the local lab
  ansible.builtin.include_role:
    name: layercost.lab.local_lab
  vars:
    local_lab_state: absent
  when: experiment_lab_host.in_local_lab

- name: Restore the boot entry, last because that may reboot
  ansible.builtin.include_role: *provider_absent
  loop: "{{ experiment_lab_host.providers | selectattr('can_switch') }}"
  loop_control: *provider

- name: Fail if something stays in the cluster
  ansible.builtin.fail:
    msg: "All else is removed, but not what the lab has in the cluster. {{ __experiment_cluster_failure }}"
  when: __experiment_cluster_failure is defined
