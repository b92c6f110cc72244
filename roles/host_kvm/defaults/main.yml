---
host_kvm_state: present
host_kvm_data_dir: "{{ layercost_data_dir | default('/var/lib/layercost') }}"
host_kvm_netns: "{{ layercost_netns | default('') }}"
host_kvm_uri: "{{ 'qemu+unix:///system?socket=/run/layercost-libvirt/' ~ host_kvm_netns ~ '/libvirt-sock' if host_kvm_netns else 'qemu:///system' }}"
host_kvm_network: nat
host_kvm_bridge: ""
host_kvm_subnet: 10.214.0.0/24
host_kvm_allow_emulation: false
host_kvm_allow_disruption: "{{ layercost_allow_disruption | default(false) }}"
