---
- name: Make a host with Docker and libvirt, and a load generator
  hosts: kvm_lab
  gather_facts: false
  become: true
  roles:
    - role: layercost.lab.local_lab
      local_lab_docker: "{{ inventory_hostname == 'kvm1' }}"
      local_lab_libvirt: "{{ inventory_hostname == 'kvm1' }}"
      local_lab_ssh_doors: "{{ groups['lab_guests'] | map('extract', hostvars, 'guest_address') if inventory_hostname == 'kvm1' else [] }}"
      local_lab_routes: [{subnet: 10.214.0.0/24, via: 10.213.0.10}]

- name: Provide the stand-in image
  hosts: kvm1
  gather_facts: false
  become: true
  tasks:
    - name: Put it where the inventory expects it
      when: stand_in_name is defined
      block:
        - name: Build it
          ansible.builtin.include_tasks: ../stand_ins/build.yml

        - name: Link its files
          ansible.builtin.file:
            src: "{{ stand_in[item].path }}"
            dest: "{{ kvm_lab_dir }}/stand-in.{{ item }}"
            state: link
          loop: [disk, kernel, initrd]

        - name: Keep its kernel's arguments
          ansible.builtin.copy:
            content: "{{ stand_in.kernel_args }}"
            dest: "{{ kvm_lab_dir }}/stand-in.args"
            mode: "0644"
