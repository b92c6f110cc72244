---
# The host runs as a container of the shared lab's daemon, with no link out. ssh reaches its sshd through a pipe.
scratch:
  hosts:
    rusty:
      ansible_user: tester
      ansible_sudo_pass: secret
      ansible_python_interpreter: /usr/bin/python3
      ansible_ssh_private_key_file: /var/lib/layercost-test/layercost-rusty/key
      ansible_ssh_common_args: >-
        -F /dev/null -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=error
        -o 'ProxyCommand=docker --host unix:///run/layercost-docker/lctest-local/default/docker.sock exec -i lctest-rusty /usr/sbin/sshd -i'
      ansible_control_path_dir: /var/lib/layercost-test/layercost-rusty
      layercost_docker_host: unix:///run/layercost-docker/lctest-inner/default/docker.sock
