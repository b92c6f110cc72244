---
# An inventory beside inventory/hosts.yml, with the other two modes.
lab_guests:
  hosts:
    hvm:
      guest_pinning: [1]
    pv:
      guest_xen_mode: pv
