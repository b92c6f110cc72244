---
argument_specs:
  main:
    short_description: Measure network throughput and round trips with netperf
    description:
      - Runs between the play's host and the C(client) of C(layercost_stack), and sets C(bench_netperf_samples).
    options:
      bench_netperf_test:
        description: >-
          The STREAM tests measure throughput, and the RR tests one-byte requests and responses. C(TCP_CRR) makes a new connection for
          each, which is where NAT costs most.
        type: str
        choices: [TCP_STREAM, UDP_STREAM, TCP_RR, UDP_RR, TCP_CRR]
        default: TCP_STREAM
      bench_netperf_message_size:
        description: >-
          The size of each send, in the STREAM tests. V(auto) is 16 KiB for TCP. For UDP it is 1400 bytes, since a datagram beyond the MTU
          measures IP fragments.
        type: raw
        default: auto
      bench_netperf_duration:
        description: How long the test runs, as in V(10) or V(2m).
        type: raw
        default: 10
      bench_netperf_target_is:
        description: >-
          As C(server) the stack under test receives, and as C(client) it sends. The other end runs natively. A client behind C(nat)
          needs its server on another host.
        type: str
        choices: [server, client]
        default: server
      bench_netperf_port:
        description: The server's firewall must let in this TCP port, and the next one for TCP and UDP.
        type: int
        default: 22865
