---
- name: Compare the host with the settings
  layercost.lab.kvm_host_info:
    uri: "{{ host_kvm_uri }}"
    data_dir: "{{ host_kvm_data_dir }}"
    netns: "{{ host_kvm_netns }}"
    network: "{{ host_kvm_network }}"
    bridge: "{{ host_kvm_bridge }}"
    subnet: "{{ host_kvm_subnet }}"
    state: "{{ host_kvm_state }}"
    wait: "{{ __host_kvm_wait | default(0) }}"
  register: __host_kvm_found
