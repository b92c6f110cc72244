---
- name: Make the shared lab
  hosts: lab_local
  gather_facts: false
  become: true
  roles:
    - layercost.lab.local_lab

- name: Give its daemon an image that runs
  hosts: local
  gather_facts: false
  become: true
  tasks:
    - name: Pack the program of the package busybox-static
      community.general.archive:
        path: [/bin/busybox]
        dest: "{{ lab_image_archive }}"
        format: tar
        mode: "0644"

    - name: Import it
      ansible.builtin.command:
        argv: [docker, --host, "{{ layercost_docker_host }}", import, "{{ lab_image_archive }}", "{{ lab_image }}"]
      changed_when: true

    - name: Check that it runs
      ansible.builtin.command:
        argv: [docker, --host, "{{ layercost_docker_host }}", run, --rm, "{{ lab_image }}", /busybox, "true"]
      changed_when: false
