---
bench_iperf3_protocol: tcp
bench_iperf3_clients: 0
bench_iperf3_duration: 10
bench_iperf3_rate_mbit: 0
bench_iperf3_datagram_size: 1400
bench_iperf3_target_is: server
bench_iperf3_port: 23000
