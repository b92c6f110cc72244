---
- name: Remove the nodes
  hosts: localhost
  gather_facts: false
  become: true
  vars_files: [lab.yml]
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    - name: End them
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/files/node.sh", stop, "{{ directory }}", "{{ item }}"]
        removes: "{{ directory }}/{{ item }}"
      loop: "{{ nodes }}"

    - name: Remove the namespaces
      layercost.lab.lab_namespace:
        name: layercost-{{ item }}
        switch: "{{ switch }}"
        state: absent
      loop: "{{ addresses | list }}"

    - name: Remove the scenario's directory
      layercost.lab.owned_directory:
        path: "{{ directory }}"
        state: absent
