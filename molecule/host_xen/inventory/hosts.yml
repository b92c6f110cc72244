---
lab_xen:
  hosts:
    xenbox:
      host_xen_dom0_cpus: 1

lab_guests:
  hosts:
    pvh:
      guest_xen_mode: pvh
