---
- name: Bring the host to the state {{ host_esxi_state }}
  layercost.lab.esxi_host:
    state: "{{ host_esxi_state }}"
  register: __host_esxi

- name: Say where guests go
  ansible.builtin.set_fact:
    host_esxi_hypervisor:
      accelerator: vmware
      version: "{{ __host_esxi.version }}"
      pool_dir: "{{ __host_esxi.pool_dir }}"
      network: "{{ __host_esxi.port_group }}"
  when: host_esxi_state == 'present'
