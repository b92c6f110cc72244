---
- name: Start the scratch roots
  hosts: local
  gather_facts: false
  become: true
  vars:
    scratch_dir: "{{ layercost_data_dir }}/layercost-kvm-scratch"
  tasks:
    - name: Build their image
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/files/build_image.sh", "{{ scratch_dir }}"]
        creates: "{{ scratch_dir }}/boot.sh"
      environment:
        DOCKER_HOST: "{{ layercost_docker_host }}"

    - name: Run each in namespaces of its own
      community.docker.docker_container:
        docker_host: "{{ layercost_docker_host }}"
        name: lctest-kvm-{{ item }}
        image: lctest-kvm-debian
        command: [sh, /srv/scratch/boot.sh]
        capabilities: [NET_ADMIN, SYS_ADMIN, SYS_PTRACE]
        security_opts: [apparmor=unconfined, seccomp=unconfined]
        network_mode: none
        volumes: ["{{ scratch_dir }}:/srv/scratch:ro"]
      loop: "{{ groups['scratch'] }}"

- name: Wait for them
  hosts: scratch
  gather_facts: false
  tasks:
    - name: Look for the mark of a finished boot
      ansible.builtin.raw: test -e /run/booted
      register: booted
      until: booted is succeeded
      delay: 1
      changed_when: false
