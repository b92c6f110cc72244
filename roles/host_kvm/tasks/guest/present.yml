---
# For the role guest, on the guest.
- name: Make the guest under libvirt
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: libvirt/present
  vars:
    __guest_default_template: libvirt_domain.xml.j2
