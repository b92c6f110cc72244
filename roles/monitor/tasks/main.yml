---
- name: Find out what the host is
  layercost.lab.monitor_sample:
    look_only: true
  register: __monitor_host

- name: Provide the shell that samples
  ansible.builtin.include_role:
    name: layercost.lab.toolbox
  vars:
    toolbox_families: [core]
  when: __monitor_host.lacks_toolbox

- name: Provide the way to its own BMC
  when: __monitor_host.lacks_ipmitool
  block:
    - name: Make sure that the host has Python
      ansible.builtin.include_role:
        name: layercost.lab.toolbox
        tasks_from: python

    - name: Install ipmitool
      ansible.builtin.package:
        name: ipmitool

- name: Try the sources
  layercost.lab.monitor_sample:
  register: monitor_sample
