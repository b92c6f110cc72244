---
- name: Make an image for the guests
  hosts: guest_configs[0]
  gather_facts: false
  tasks:
    - name: Make the scenario's directory
      ansible.builtin.file:
        path: "{{ directory }}"
        state: directory
        mode: "0700"

    - name: Make an empty image
      ansible.builtin.command:
        argv: [qemu-img, create, -q, -f, qcow2, "{{ image }}", 64M]
        creates: "{{ image }}"
