---
- name: Start a plain Debian on an emulated PC
  hosts: localhost
  gather_facts: false
  become: true
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    suite: "{{ lookup('ansible.builtin.env', 'XEN_TEST_SUITE') or 'bookworm' }}"
    recipe: "{{ lookup('ansible.builtin.file', 'build_image.sh', 'configure.sh') | hash('sha256') }}"
    image: "{{ stand_in.disk.path | dirname }}/xen_machine-{{ suite }}-{{ recipe[:16] }}.qcow2"
  tasks:
    - name: Make the scenario's directory
      ansible.builtin.file:
        path: "{{ xen_lab_dir }}"
        state: directory
        mode: "0700"

    - name: Provide QEMU
      ansible.builtin.import_tasks: ../stand_ins/qemu.yml

    - name: Provide the guests' image
      ansible.builtin.include_tasks: ../kvm_lab/tasks/link_stand_in.yml
      vars:
        stand_in_name: busybox
        stand_in_file: "{{ xen_lab_dir }}/stand-in"

    - name: Build the machine's image, unless the cache has it
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/files/build_image.sh", "{{ image }}", "{{ suite }}", "{{ toolbox_mirror | default('http://deb.debian.org/debian') }}"]
        creates: "{{ image }}"

    - name: Power the machine on
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/files/machine.sh", start, "{{ xen_lab_dir }}", "{{ image }}", "{{ numa_nodes | default('1') }}"]
      register: machine
      changed_when: machine.stdout == 'started'

- name: Wait for it
  hosts: xenbox
  gather_facts: false
  tasks:
    - name: Wait for its sshd
      ansible.builtin.wait_for_connection:
        connect_timeout: 30
        timeout: 900
