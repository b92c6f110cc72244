---
host_hyperv_state: present
host_hyperv_network: nat
host_hyperv_subnet: 10.216.0.0/24
host_hyperv_address: ""
host_hyperv_first_port: 22000
host_hyperv_switch: ""
host_hyperv_adapter: ""
