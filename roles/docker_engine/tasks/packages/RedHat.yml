---
# Docker's containerd.io obsoletes runc, so dnf would remove it without being asked.
- name: Look for the distribution's runc
  ansible.builtin.command: rpm --query runc # noqa: command-instead-of-module
  register: __docker_engine_runc
  changed_when: false
  failed_when: false
  check_mode: false
  when: __docker_engine_part == 'engine'

- name: Refuse to replace it
  ansible.builtin.fail:
    msg: Docker's packages would replace {{ __docker_engine_runc.stdout }}, and the role removes no package. Remove it yourself.
  when: __docker_engine_part == 'engine' and __docker_engine_runc.rc == 0

- name: Add Docker's repository, since the RHEL family has no engine of its own
  block:
    - name: Trust its key
      layercost.lab.rpm_signing_key:
        url: "{{ __docker_engine_rpm_url }}/gpg"
        fingerprint: "{{ docker_engine_rpm_key_fingerprint }}"

    - name: Define the repository
      ansible.builtin.yum_repository:
        name: layercost-docker-ce
        description: Docker CE, added by layercost.lab
        baseurl: "{{ __docker_engine_rpm_url }}/{{ ansible_facts['distribution_major_version'] }}/$basearch/stable"
        gpgcheck: true

- name: Install with dnf the package {{ __docker_engine_package }}
  ansible.builtin.dnf:
    name: "{{ __docker_engine_package }}"
    install_weak_deps: false
  # Check mode has not added the repository.
  when: not ansible_check_mode
