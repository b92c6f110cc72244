---
- name: Use the Docker roles on a host without Python
  hosts: bare
  gather_facts: false
  become: true
  roles:
    - role: layercost.lab.docker_storage
      docker_storage_variants: [volume, data_container]
      docker_storage_image: "{{ hostvars['local']['lab_image'] }}"
    - layercost.lab.docker_network
  post_tasks:
    - name: Record what a module's child inherits, with and without pipelining
      ansible.builtin.shell: env >/data/environment.{{ item }}
      vars:
        ansible_pipelining: "{{ item }}"
      loop: [true, false]
      changed_when: false

    - name: Remove the toolboxes, last
      ansible.builtin.include_role:
        name: layercost.lab.toolbox
      when: toolbox_state | default('present') == 'absent'
