---
- name: Start the scratch roots
  hosts: local
  gather_facts: false
  become: true
  vars:
    scratch_dir: "{{ layercost_data_dir }}/layercost-scratch"
  tasks:
    - name: Build their images
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/files/build_images.sh", "{{ scratch_dir }}"]
        creates: "{{ scratch_dir }}/fingerprint"
      environment:
        DOCKER_HOST: "{{ layercost_docker_host }}"

    - name: Run each in namespaces of its own
      community.docker.docker_container:
        docker_host: "{{ layercost_docker_host }}"
        name: lctest-{{ item }}
        image: "{{ hostvars[item]['scratch_image'] }}"
        command: [sh, /srv/scratch/boot.sh, "{{ hostvars[item]['scratch_disguise'] | default('') }}"]
        # What an engine needs. A privileged container would not start where root lacks any one capability.
        capabilities: [NET_ADMIN, SYS_ADMIN, SYS_PTRACE]
        security_opts: [apparmor=unconfined, seccomp=unconfined]
        network_mode: none
        # Docker's overlay filesystem cannot sit on another, so the data roots are volumes.
        volumes: ["{{ scratch_dir }}:/srv/scratch:ro", /var/lib/docker, /var/lib/layercost]
      loop: "{{ groups['scratch'] }}"

- name: Wait for them
  hosts: scratch
  gather_facts: false
  vars:
    # The boot makes the other users.
    ansible_user: root
  tasks:
    - name: Look for the mark of a finished boot
      ansible.builtin.raw: test -e /run/booted
      register: booted
      until: booted is succeeded
      delay: 1
      changed_when: false
