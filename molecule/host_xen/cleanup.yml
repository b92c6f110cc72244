---
- name: Remove the emulated PC
  hosts: localhost
  gather_facts: false
  become: true
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    - name: Power it off
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/files/machine.sh", stop, "{{ xen_lab_dir }}"]
        removes: "{{ xen_lab_dir }}"

    - name: Remove its disk and its keys
      layercost.lab.owned_directory:
        path: "{{ xen_lab_dir }}"
        state: absent
