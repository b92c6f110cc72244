---
host_hyperv_state: present
host_hyperv_subnet: 10.216.0.0/24
