---
- name: Look for hardware virtualization
  layercost.lab.kvm_hardware_info:
  register: __host_kvm_hardware

- name: Stop without it, or warn
  ansible.builtin.include_tasks: emulation.yml
  vars:
    __host_kvm_obstacle: "{{ __host_kvm_hardware.obstacle }}"
  when: __host_kvm_hardware.obstacle is truthy
