---
- name: Start plain Debians, and a namespace for the controller
  hosts: localhost
  gather_facts: false
  become: true
  vars_files: [lab.yml]
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    recipe: "{{ lookup('ansible.builtin.file', 'build.sh') | hash('sha256') }}"
    built: "{{ '~/.cache/layercost' | expanduser }}/test-kubernetes-{{ recipe[:16] }}"
  tasks:
    - name: Make the directories
      ansible.builtin.file:
        path: "{{ item }}"
        state: directory
        mode: "0755"
      loop: ["{{ directory }}", "{{ built | dirname }}"]

    - name: Install what builds the nodes, and a registry
      ansible.builtin.apt:
        name: [curl, docker-registry, skopeo, unzip, zstd]
        install_recommends: false
        policy_rc_d: 101

    - name: Build their files, unless the cache has them
      ansible.builtin.command:
        argv:
          - "{{ playbook_dir }}/files/build.sh"
          - "{{ built }}"
          - "{{ toolbox_mirror | default('http://deb.debian.org/debian') }}"
          - https://conda.anaconda.org/conda-forge
        creates: "{{ built }}"

    - name: Link the local copy of Kubernetes
      ansible.builtin.file:
        src: "{{ built }}/files"
        dest: "{{ directory }}/files"
        state: link

    - name: Build the toolboxes, which the controller's namespace could not
      ansible.builtin.include_role:
        name: layercost.lab.toolbox
        tasks_from: name
      vars:
        toolbox_families: [core, system, database]
        toolbox_architecture: x86_64

    - name: Make a key
      ansible.builtin.command:
        argv: [ssh-keygen, -q, -t, ed25519, -N, "", -f, "{{ directory }}/key"]
        creates: "{{ directory }}/key"

    - name: Make the namespaces
      layercost.lab.lab_namespace:
        name: layercost-{{ item.key }}
        switch: "{{ switch }}"
        address: "{{ item.value }}"
      loop: "{{ addresses | dict2items }}"

    - name: Boot the nodes
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/files/node.sh", start, "{{ directory }}", "{{ item }}", "{{ built }}/root"]
      loop: "{{ booted | default(nodes) }}"
      register: node
      changed_when: node.stdout == 'started'

    - name: Wait for their sshd
      ansible.builtin.command:
        argv: [nsenter, --net=/run/netns/layercost-controller, ssh-keyscan, "{{ addresses[item] }}"]
      loop: "{{ booted | default(nodes) }}"
      register: scanned
      until: scanned.stdout is truthy
      retries: 60
      delay: 1
      changed_when: false
