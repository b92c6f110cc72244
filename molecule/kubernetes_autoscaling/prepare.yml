---
- name: Start three plain Debians
  ansible.builtin.import_playbook: ../kubernetes/prepare.yml

- name: Provide metrics-server and the application
  hosts: localhost
  gather_facts: false
  become: true
  vars_files: [../kubernetes/lab.yml]
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
    recipe: "{{ query('ansible.builtin.file', playbook_dir ~ '/files/build.sh', 'metrics_server/go.sum') | join | hash('sha256') }}"
    image: "{{ '~/.cache/layercost' | expanduser }}/test-metrics-server-{{ recipe[:16] }}.tar"
  tasks:
    - name: Build the image of metrics-server, unless the cache has it
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/files/build.sh", "{{ image }}"]
        creates: "{{ image }}"

    - name: Make the directory of a second local copy of Kubernetes
      ansible.builtin.file:
        path: "{{ directory }}/files_with_metrics"
        state: directory
        mode: "0755"

    - name: Link that image and the first copy's files there
      ansible.builtin.file:
        src: "{{ item }}"
        dest: "{{ directory }}/files_with_metrics/{{ item | basename }}"
        state: link
      loop: "{{ [image] + query('ansible.builtin.fileglob', directory ~ '/files/*') }}"

    - name: Build the toolbox, which the controller's namespace could not
      ansible.builtin.include_role:
        name: layercost.lab.toolbox
        tasks_from: name
      vars:
        toolbox_families: [trade]
        toolbox_architecture: x86_64
