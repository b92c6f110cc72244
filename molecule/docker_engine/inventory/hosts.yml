---
# Each host is a scratch root that runs as a container of the shared lab's daemon, in a network namespace with no link out.
scratch:
  children:
    converged:
      hosts:
        debian: {scratch_image: lctest-debian}
        alpine:
          scratch_image: lctest-stand-in
          scratch_disguise: alpine
          ansible_user: alpine
          ansible_become_method: community.general.doas
        rocky: {scratch_image: lctest-stand-in, scratch_disguise: rocky9, ansible_python_interpreter: /usr/bin/python3}
        rocky10: {scratch_image: lctest-stand-in, scratch_disguise: rocky10, ansible_python_interpreter: /usr/bin/python3}
  hosts:
    # Never gets an engine: the refusals are tried here.
    untouched: {scratch_image: lctest-stand-in, scratch_disguise: rocky9}
    # The role local_lab installs Docker here, which the machine that runs the tests may already have.
    workstation: {scratch_image: lctest-debian}
  vars:
    ansible_connection: community.docker.docker_api
    ansible_docker_docker_host: "{{ hostvars['local']['layercost_docker_host'] }}"
    ansible_host: lctest-{{ inventory_hostname }}
    ansible_user: root
    ansible_python_interpreter: auto_silent
    docker_engine_rpm_mirror: http://127.0.0.1:8000
    docker_engine_rpm_key_fingerprint: "{{ lookup('ansible.builtin.file', '/var/lib/layercost-test/layercost-scratch/fingerprint') }}"
