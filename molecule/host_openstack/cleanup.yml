---
- name: Remove the cloud
  hosts: localhost
  gather_facts: false
  become: true
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    directory: /var/lib/layercost-test-openstack
  tasks:
    - name: Stop it
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/files/cloud.sh", stop, "{{ directory }}"]
      register: cloud
      changed_when: cloud.stdout == 'stopped'

    - name: Remove the scenario's directory
      layercost.lab.owned_directory:
        path: "{{ directory }}"
        state: absent
