---
- name: Look for Python
  ansible.builtin.raw: command -v python3 || command -v {{ ansible_python_interpreter | default('python3') | quote }}
  register: __docker_engine_python
  changed_when: ansible_check_mode and __docker_engine_python.rc != 0
  failed_when: false
  check_mode: false

- name: Install Python
  ansible.builtin.raw: sh -c {{ lookup('ansible.builtin.file', 'install_python.sh') | quote }}
  changed_when: true
  when: __docker_engine_python.rc != 0
