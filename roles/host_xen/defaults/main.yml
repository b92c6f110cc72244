---
host_xen_state: present
host_xen_subnet: 10.215.0.0/24
