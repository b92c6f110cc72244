---
host_esxi_state: present
host_esxi_vcenter: ""
host_esxi_port: 443
host_esxi_user: root
host_esxi_validate_certs: true
host_esxi_ca_file: ""
host_esxi_datastore: datastore1
host_esxi_port_group: VM Network
