---
- name: Start the host
  hosts: local
  gather_facts: false
  become: true
  vars:
    scratch_dir: "{{ layercost_data_dir }}/layercost-rusty"
  environment:
    DOCKER_HOST: "{{ layercost_docker_host }}"
  tasks:
    - name: Build its image
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/files/build_image.sh", "{{ scratch_dir }}"]
        creates: "{{ scratch_dir }}/built"

    - name: Run it in namespaces of its own
      community.docker.docker_container:
        name: lctest-rusty
        image: lctest-rusty
        # The scenario docker_engine prepares its roots for an engine in the same way.
        command: [sh, /srv/checkout/molecule/docker_engine/files/boot.sh]
        capabilities: [NET_ADMIN, SYS_ADMIN, SYS_PTRACE]
        security_opts: [apparmor=unconfined, seccomp=unconfined]
        network_mode: none
        volumes: ["{{ playbook_dir | dirname | dirname }}:/srv/checkout:ro", /var/lib/layercost]

    - name: Wait for the end of its boot
      community.docker.docker_container_exec:
        container: lctest-rusty
        argv: [sh, -ec, "mkdir -p /run/sshd; test -e /run/booted"]
      register: booted
      until: booted.rc == 0
      delay: 1
      changed_when: false
