---
- name: Make the host ready
  hosts: lab_esxi
  gather_facts: false
  roles:
    - layercost.lab.host_esxi

- name: Make the guests
  hosts: lab_guests
  gather_facts: false
  tasks:
    - name: Provide the guest
      ansible.builtin.include_role:
        name: layercost.lab.guest
      vars:
        # The simulator runs no guest, so there is no system to finish and to install Docker in.
        __guest_is_new: false

    - name: Take the checkpoint that would have followed
      ansible.builtin.include_role:
        name: layercost.lab.guest
        tasks_from: checkpoint
      when: (__guest_needs_disks or guest_info.contents is none) and not ansible_check_mode
