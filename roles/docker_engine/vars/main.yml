---
# Where the system's service listens, unless someone has told it otherwise.
__docker_engine_system_hosts: [unix:///var/run/docker.sock, unix:///run/docker.sock]

# By ansible_facts['os_family']. Each family also has a file tasks/packages/FAMILY.yml.
__docker_engine_packages_of:
  Alpine: {engine: docker, client: docker-cli}
  Debian: {engine: docker.io, client: docker-cli}
  RedHat: {engine: docker-ce, client: docker-ce-cli}

# Docker has a repository for each of these. The rebuilds of RHEL use the one for CentOS.
__docker_engine_rpm_directory_of: {RedHat: rhel, Fedora: fedora}
__docker_engine_rpm_url: "{{ docker_engine_rpm_mirror }}/{{ __docker_engine_rpm_directory_of[ansible_facts['distribution']] | default('centos') }}"

__docker_engine_now: "{{ __docker_engine_before if __docker_engine_before.engine != 'none' or ansible_check_mode else __docker_engine_started }}"
