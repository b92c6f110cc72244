---
# Every reader puts in an address and a login. This sshd starts for each connection, in the server's namespace.
ansible_host: 10.213.0.10
ansible_user: root
ansible_ssh_private_key_file: /var/lib/layercost-test-tutorial/login
ansible_ssh_common_args: >-
  -o UserKnownHostsFile=/dev/null -o StrictHostKeyChecking=no -o LogLevel=ERROR
  -o 'ProxyCommand=nsenter --net=/run/netns/lctest-tutorial /usr/sbin/sshd -i -f /var/lib/layercost-test-tutorial/sshd_config'

# The server shares this machine's files, so it has its own directories and daemons. Those already run, so nothing is installed.
ansible_python_interpreter: /usr/bin/python3
layercost_data_dir: /var/lib/layercost-test-tutorial
layercost_state_dir: /var/lib/layercost-test-tutorial
layercost_lease_dir: /run/layercost-test-tutorial
layercost_docker_host: unix:///run/layercost-docker/lctest-tutorial/default/docker.sock
host_kvm_uri: qemu+unix:///system?socket=/run/layercost-libvirt/lctest-tutorial/libvirt-sock

# Where KVM does not work, the guest is emulated.
host_kvm_allow_emulation: true
