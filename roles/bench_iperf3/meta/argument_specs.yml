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
          How many clients send at once, each to a listener of its own. One flow is bound by one core, so V(0) is one for every two CPUs
          of the smaller end, up to 8.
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
        description: Which end the stack under test runs. The other runs natively. As C(client), C(nat) needs a remote peer.
        type: str
        choices: [server, client]
        default: server
      bench_iperf3_port:
        description: The first client's port. The server's firewall must let in one for each client, for TCP and the protocol.
        type: int
        default: 23000
