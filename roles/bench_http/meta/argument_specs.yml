---
argument_specs:
  main:
    short_description: Measure a web server with JMeter or wrk
    description:
      - Apache serves one static page on the play's host, to the C(client) of C(layercost_stack). Sets C(bench_http_samples).
    options:
      bench_http_tool:
        description: >-
          The load generator. V(wrk) needs far less CPU for each request than V(jmeter), and times microseconds. V(auto) is wrk, unless
          O(bench_http_requests) is set.
        type: str
        choices: [auto, jmeter, wrk]
        default: auto
      bench_http_threads:
        description: JMeter's threads, or wrk's connections. Apache's workers and JMeter's heap are sized to match.
        type: int
        default: 64
      bench_http_ramp_up:
        description: The time over which JMeter starts its threads.
        type: raw
        default: 1
      bench_http_requests:
        description: How many requests each of JMeter's threads makes. With V(0) they go on for the duration.
        type: int
        default: 0
      bench_http_duration:
        description: How long to measure, as in V(30) or V(2m). It counts from when all threads are running.
        type: raw
        default: 30
      bench_http_warm_up:
        description: >-
          How long the load runs before it is measured. With O(bench_http_requests), the warm-up uses bursts of up to 200 threads.
        type: raw
        default: 20
      bench_http_page_size:
        description: The size of the page.
        type: raw
        default: 10k
      bench_http_keep_alive:
        description: Whether a connection serves more than one request.
        type: bool
        default: true
      bench_http_wrk_threads:
        description: >-
          wrk's threads, which must divide O(bench_http_threads) evenly. V(0) is the largest such number, up to the client's CPUs.
        type: int
        default: 0
      bench_http_port:
        description: The port that Apache listens on. The server's firewall must let it in.
        type: int
        default: 26000
