---
# For the role guest, on the guest.
- name: Check that this Xen has the guest's mode
  ansible.builtin.assert:
    that: guest_info.settings.options.mode in __guest_hypervisor.modes
    fail_msg: >-
      The guest_xen_mode of {{ inventory_hostname }} is {{ guest_info.settings.options.mode }},
      and Xen on {{ guest_host }} offers only: {{ __guest_hypervisor.modes | join(', ') }}.
      hvm and pvh need VT-x or AMD-V (SVM) turned on in the firmware's settings.
    quiet: true

- name: Make the guest under libvirt, from Xen's template
  ansible.builtin.include_role:
    name: layercost.lab.guest
    tasks_from: libvirt/present
  vars:
    __guest_default_template: xen_domain.xml.j2
