"""The toy provider `toy`: a guest is an sshd in mount and PID namespaces of its own, on a loopback address."""
