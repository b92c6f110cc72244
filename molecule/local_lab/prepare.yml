---
- name: Remove what an interrupted run left
  ansible.builtin.import_playbook: cleanup.yml

- name: Note how the machine is without the lab
  hosts: engine
  gather_facts: false
  become: true
  tasks:
    - name: Read its state
      ansible.builtin.command: "{{ playbook_dir | quote }}/files/machine_state.sh"
      register: machine_state
      changed_when: false

    - name: Keep it for the tests
      ansible.builtin.copy:
        content: "{{ machine_state.stdout }}"
        dest: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/machine_state"
        mode: "0600"
