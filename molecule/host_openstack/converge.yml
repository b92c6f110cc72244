---
- name: Make the project ready
  hosts: lab_openstack
  gather_facts: false
  roles:
    - layercost.lab.host_openstack

- name: Make the guests, on nodes that boot nothing
  hosts: lab_guests
  gather_facts: false
  tasks:
    - name: Provide the guest
      ansible.builtin.include_role:
        name: layercost.lab.guest
      vars:
        # There is no system to wait for, to finish or to install Docker in.
        __guest_is_new: false
        __guest_must_run: false
