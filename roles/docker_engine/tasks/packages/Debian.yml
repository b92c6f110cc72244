---
# The module apt would first install the distribution's Python, for its bindings.
- name: Install with apt the package {{ __docker_engine_package }}
  environment:
    DEBIAN_FRONTEND: noninteractive
  when: not ansible_check_mode
  block:
    - name: Read the lists of packages
      ansible.builtin.command: apt-get update # noqa: command-instead-of-module
      register: __docker_engine_lists
      # Another apt may hold the lock, for which this command does not wait.
      until: __docker_engine_lists is succeeded
      retries: 5
      changed_when: false

    # The package only recommends AppArmor's parser, without which no container starts under such a kernel.
    - name: See whether the kernel has AppArmor on
      ansible.builtin.stat:
        path: /sys/kernel/security/apparmor
      register: __docker_engine_apparmor

    - name: Install the package, and remove none
      ansible.builtin.command: # noqa: command-instead-of-module
        argv: "{{ __docker_engine_command + ['apparmor'] * __docker_engine_apparmor.stat.exists }}"
      vars:
        __docker_engine_command:
          - apt-get
          - install
          - --yes
          - --no-remove
          - --no-install-recommends
          - --option=DPkg::Lock::Timeout=300
          - --option=DPkg::Options::=--force-confold
          - "{{ __docker_engine_package }}"
      changed_when: true

- name: Say that apt would install {{ __docker_engine_package }}
  ansible.builtin.debug:
    msg: Would install {{ __docker_engine_package }}.
  changed_when: true
  when: ansible_check_mode
