---
host_toy_subnet: 127.77.0.0/24
# Every guest gets Docker. A toy borrows the daemon at this socket.
host_toy_docker_socket: ""
