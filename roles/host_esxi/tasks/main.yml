---
- name: Bring the host to the state {{ host_esxi_state }}
  layercost.lab.provider_call:
    provider: esxi
    call: "{{ 'prepare_host' if host_esxi_state == 'present' else 'clear_host' }}"
  register: __host_esxi

- name: Say where guests go
  ansible.builtin.set_fact:
    host_esxi_hypervisor:
      accelerator: vmware
      version: "{{ __host_esxi.facts.version }}"
      pool_dir: "{{ __host_esxi.facts.pool_dir }}"
      network: "{{ __host_esxi.facts.port_group }}"
  when: host_esxi_state == 'present'
