---
argument_specs:
  main:
    short_description: Measure network throughput from one or more clients with iperf3
    description:
      - Runs between the play's host and the C(client) of C(layercost_stack), and sets C(bench_iperf3_samples).
    options:
      bench_iperf3_protocol:
        description: The clients send, and the server receives.
        type: str
        choices: [tcp, udp]
        default: tcp
      bench_iperf3_clients:
        description: >-
          How many clients send at once, each to its own port. V(0) is half the CPUs of the end that has fewer, from 1 to 8, since one
          flow can use only one core.
        type: int
        default: 0
      bench_iperf3_duration:
        description: How long the test runs, as in C(10) or C(2m).
        type: raw
        default: 10
      bench_iperf3_rate_mbit:
        description: Each client's limit in Mbit/s. C(0) is none.
        type: int
        default: 0
      bench_iperf3_datagram_size:
        description: The size of each datagram, with C(udp).
        type: raw
        default: 1400
      bench_iperf3_target_is:
        description: >-
          Whether the stack under test is the C(server) or the C(client). The other end runs natively. A client behind C(nat) needs its
          server on another host.
        type: str
        choices: [server, client]
        default: server
      bench_iperf3_port:
        description: >-
          The first of the ports, one for each client. The server's firewall must let them in for TCP, and with C(udp) also for UDP.
        type: int
        default: 23000
