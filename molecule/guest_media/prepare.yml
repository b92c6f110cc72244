---
- name: Provide QEMU and the stand-ins
  hosts: localhost
  gather_facts: false
  become: true
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    - name: Provide QEMU
      ansible.builtin.import_tasks: ../stand_ins/qemu.yml

    - name: Build the stand-in for Alpine
      ansible.builtin.include_tasks: ../stand_ins/build.yml
      vars:
        stand_in_name: busybox

    - name: Keep its files' names
      ansible.builtin.set_fact:
        busybox: "{{ stand_in }}"

    - name: Build the stand-in for Flatcar
      ansible.builtin.include_tasks: ../stand_ins/build.yml
      vars:
        stand_in_name: ignition

    - name: Tell the tests where they are
      ansible.builtin.copy:
        content: "{{ {'alpine': busybox, 'flatcar': stand_in} | to_json }}"
        dest: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/stand_ins.json"
        mode: "0644"
