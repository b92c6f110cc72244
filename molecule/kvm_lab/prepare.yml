---
- name: Make a host with Docker and libvirt, and a load generator
  hosts: kvm_lab
  gather_facts: false
  become: true
  vars:
    kvm_lab_addresses: "{{ groups['lab_guests'] | map('extract', hostvars, 'guest_address') | list }}"
  roles:
    - role: layercost.lab.local_lab
      local_lab_docker: "{{ inventory_hostname == 'kvm1' }}"
      local_lab_libvirt: "{{ inventory_hostname == 'kvm1' }}"
      local_lab_ssh_doors: "{{ kvm_lab_addresses + kvm_lab_further_addresses | default([]) if inventory_hostname == 'kvm1' else [] }}"
      local_lab_routes: [{subnet: 10.214.0.0/24, via: 10.213.0.10}]

- name: Provide the stand-in image
  hosts: kvm1
  gather_facts: false
  become: true
  tasks:
    - name: Put it where the inventory expects it
      ansible.builtin.include_tasks: tasks/link_stand_in.yml
      vars:
        stand_in_file: "{{ kvm_lab_dir }}/stand-in"
      when: stand_in_name is defined
