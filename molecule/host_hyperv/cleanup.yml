---
- name: Remove the fake Windows Server
  hosts: localhost
  gather_facts: false
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  tasks:
    - name: Stop its guests' sshd
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", "{{ playbook_dir }}/windows/machine.py", remove]
      changed_when: true

    - name: Remove its files
      ansible.builtin.file:
        path: "{{ hyperv_lab_dir }}"
        state: absent
