---
host_esxi_state: present
host_esxi_subnet: 10.217.0.0/24
