---
- name: Stop without hardware virtualization, or warn
  ansible.builtin.include_tasks: emulation.yml
  vars:
    __host_kvm_obstacle: "{{ __host_kvm_found.obstacle }}"
  when: __host_kvm_found.obstacle is truthy

- name: Provide the kernel modules that the guests' firewall rules need
  layercost.lab.firewall_modules:

- name: Install and start what is missing
  ansible.builtin.include_tasks: libvirt.yml
  when: __host_kvm_found.missing is truthy or not __host_kvm_found.answers

- name: Make the pool's directory
  layercost.lab.kvm_pool_directory:
    path: "{{ __host_kvm_found.pool_dir }}"

- name: Set up the pool and the network
  ansible.builtin.import_tasks: change.yml

- name: Keep Docker from cutting the guests off
  layercost.lab.kvm_forwarding:
    netns: "{{ host_kvm_netns }}"
    network: "{{ host_kvm_network }}"
    bridge: "{{ host_kvm_bridge }}"
    subnet: "{{ host_kvm_subnet }}"
  # Check mode has installed nothing, and made no namespace.
  when: __host_kvm_found.answers and 'iptables' not in __host_kvm_found.missing

- name: Say how to make guests here
  ansible.builtin.set_fact:
    host_kvm_hypervisor:
      uri: "{{ host_kvm_uri }}"
      python: "{{ __host_kvm_found.python }}"
      accelerator: "{{ 'qemu' if __host_kvm_found.obstacle else 'kvm' }}"
      pool_dir: "{{ __host_kvm_found.pool_dir }}"
      network: layercost
