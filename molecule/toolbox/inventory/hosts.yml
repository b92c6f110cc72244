---
# tests/test_python.py starts this container of the shared lab's daemon. Its root is read-only, and holds only BusyBox.
scratch:
  hosts:
    bare:
      ansible_connection: community.docker.docker_api
      ansible_docker_docker_host: "{{ hostvars['local']['layercost_docker_host'] }}"
      ansible_host: lctest-bare
      ansible_user: root
      ansible_remote_tmp: /data/tmp
      layercost_state_dir: /data/a b:c
