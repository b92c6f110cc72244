---
title: >-
  {{ {'syscall': 'system calls', 'context_switch': 'context switches', 'fork_exec': 'starting programs',
  'page_fault': 'page faults', 'random_access': 'random memory reads', 'file_create': 'making files',
  'copy_up': 'changing existing files', 'direct_read': 'disk reads', 'fsync': 'synced writes',
  'tcp_rr': 'round trips', 'tcp_stream': 'TCP streams', 'tcp_connect': 'new connections'}[test] }}
operation: >-
  {{ {'syscall': 'a system call', 'context_switch': 'a context switch', 'fork_exec': 'starting a program',
  'page_fault': 'a page fault', 'random_access': 'a random memory read', 'file_create': 'making a file',
  'copy_up': 'the first change of a file', 'direct_read': 'a disk read', 'fsync': 'a synced write',
  'tcp_rr': 'a round trip', 'tcp_stream': 'each write of a TCP stream', 'tcp_connect': 'a new connection'}[test] }}
parser: probe
suite: >-
  {{ 'network' if test.startswith('tcp_')
  else 'disk' if test in ['file_create', 'copy_up', 'direct_read', 'fsync']
  else 'memory' if test in ['page_fault', 'random_access']
  else 'cpu' }}
headline: wall_time
operations: rate
axes: >-
  {{ ['network'] if test.startswith('tcp_')
  else ['storage'] if test in ['file_create', 'copy_up', 'direct_read', 'fsync']
  else [] }}
server_on: "{{ 'target' if test.startswith('tcp_') else none }}"
ports: "{{ [port ~ '/tcp'] if test.startswith('tcp_') else [] }}"
# Memory is first touched at 1 GB/s, and a file is written at half of that.
seconds: "{{ 1.05 * duration + (size / 1e9 if test == 'random_access' else size / 5e8 if test == 'direct_read' else 0) }}"
memory: "{{ size if test == 'random_access' else 4 * 2 ** 20 }}"
disk: "{{ size if test == 'direct_read' else 4 * 2 ** 20 if test in ['copy_up', 'fsync'] else 0 }}"
direct_io: "{{ test == 'direct_read' }}"
turns:
  # The TCP tests begin each turn by waking the server, and a stream needs time to fill its buffers.
  seconds: "{{ 0.001 if test == 'tcp_stream' else 0.0006 if test.startswith('tcp_') else 0.0003 }}"
  one_cpu: true
parameters:
  duration: {is_duration: true, has_fractions: true, least: 0.001, most: 86400, smoke: 0.2}
  size:
    is_size: true
    least: 4096
    most: 17592186044416
    smoke: 64m
    when: "{{ test in ['random_access', 'direct_read'] }}"
    auto: "{{ [8 * machine.cache_of_one_cpu if test == 'random_access' else 0, 256 * 2 ** 20] | max }}"
  message_size: {is_size: true, least: 16, most: 67108864, when: "{{ test == 'tcp_stream' }}"}
  port: {least: 1, most: 65535, when: "{{ test.startswith('tcp_') }}"}
