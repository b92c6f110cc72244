---
- name: Compare the host with the settings
  layercost.lab.xen_host_info:
    dom0_memory: "{{ host_xen_dom0_memory | layercost.lab.size_in_bytes }}"
    dom0_cpus: "{{ host_xen_dom0_cpus or 0 }}"
    dom0_pin: "{{ host_xen_dom0_pin }}"
  register: __host_xen_found
