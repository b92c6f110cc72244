---
host_xen_state: present
host_xen_boot: xen
host_xen_dom0_memory: 1g
host_xen_dom0_cpus: ""
host_xen_dom0_pin: false
host_xen_network: nat
host_xen_bridge: ""
host_xen_subnet: 10.215.0.0/24
host_xen_reboot_timeout: 900
