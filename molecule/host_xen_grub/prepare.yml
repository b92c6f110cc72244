---
- name: Make a Debian that has GRUB and no Xen
  hosts: localhost
  gather_facts: false
  become: true
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    directory: "{{ hostvars['xenroot']['xen_root_dir'] }}"
  tasks:
    - name: Build its root filesystem
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/files/build_root.sh", "{{ directory }}", "{{ toolbox_mirror | default('http://deb.debian.org/debian') }}"]
        creates: "{{ directory }}/root/boot/grub/grub.cfg"
