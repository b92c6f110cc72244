---
- name: Start a real OpenStack in namespaces
  hosts: localhost
  gather_facts: false
  become: true
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    directory: /var/lib/layercost-test-openstack
  tasks:
    - name: Build the cloud and its guest image, unless the cache has them
      ansible.builtin.command:
        argv:
          - "{{ playbook_dir }}/files/build.sh"
          - "{{ directory }}"
          - "{{ '~/.cache/layercost' | expanduser }}"
          - "{{ toolbox_mirror | default('http://deb.debian.org/debian') }}"
      register: built
      changed_when: built.stdout is truthy

    - name: Start the cloud
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/files/cloud.sh", start, "{{ directory }}"]
      register: cloud
      changed_when: cloud.stdout == 'started'
