---
- name: Try a meter
  hosts: local
  gather_facts: false
  become: true
  roles:
    - role: layercost.lab.monitor
      monitor_interval: 0.1
      monitor_meter_interval: 0.1
      monitor_meter_command: echo 42.5 W
  post_tasks:
    - name: Check that the role hands its sample to the play
      ansible.builtin.assert:
        that:
          - monitor_sample.metrics.host_power_wall | round(3) == 42.5
          - monitor_sample.metrics.host_memory_peak > 0
          - "'names none' in monitor_sample.not_measured.bmc"

- name: Provide what the tests' experiments need
  ansible.builtin.import_playbook: layercost.lab.provision
  vars:
    layercost_experiment:
      stacks: [{target: local, runtime: [native, docker]}]
      workloads: [{benchmark: idle}]
