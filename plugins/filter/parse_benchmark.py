# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: parse_benchmark
short_description: Read a benchmark's output as metrics
description:
  - Turns the output of one complete run into a list of metrics, each with a unit and a direction.
  - Fails with the cause if the text is empty, cut off or another tool's, if it holds several runs, or if the run
    failed.
  - Where only some operations failed, C(failed_pct) is their share, and each cause has a count. Check it.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
positional: tool
options:
  _input:
    description: What the tool printed.
    type: str
    required: true
  tool:
    description: The tool that printed it.
    type: str
    required: true
    choices:
      bonnie: The CSV line of Bonnie++ 1.03 to 2.00. Gives C(block_write), C(block_read) and the other tests.
      command: What the role C(bench_command) prints. Gives C(time), and what O(metrics) name.
      dd: The summary of GNU's, BSD's, BusyBox's or uutils' dd. Gives C(throughput), C(time) and C(bytes).
      fio: The text, terse lines or JSON of fio 2.1 and later. With several jobs, names start with the job's.
      iozone: >-
        IOzone's table with the lines above it, or its throughput mode.
        Gives C(write), C(rewrite), C(read), C(reread), C(random_read),
        C(random_write), C(reverse_read), C(stride_read), C(fwrite), C(fread) and the other columns that ran.
        With several rows, names end in the file and record size, as in C(write_1024k_64k).
      iperf3: The text or JSON of a client or a server. Gives C(throughput), which is what the receiver got.
      jmeter: A log in XML, or in CSV with or without its header. Gives C(throughput) and the response times.
      json: A JSON list of objects with the keys C(metric), C(value), C(unit) and C(better).
      linpack: >-
        layercost-linpack, HPL, HPC Challenge or Intel's LINPACK. Gives C(rate), with C(time), C(order) and
        C(residual) as context. With several problems, names end in the order, as in C(rate_n2000).
      netperf: >-
        CSV (C(-o)), keys (C(-k)) or a table. Gives C(throughput), which for UDP is what the receiver got, or
        C(transaction_rate); and C(latency_mean), C(latency_p50), C(latency_p90) and C(latency_p99) where printed.
      phoronix: The Phoronix Test Suite's C(composite.xml). Gives C(result), or each result and their C(geometric_mean).
      pi: layercost-pi. Gives the C(rate) of digits, if they are the known ones.
      postgres: What the role C(bench_postgres) prints.
      probe: layercost-probe. Gives the C(wall_time) and the C(cpu_time) of one operation.
      redis: What the role C(bench_redis) prints.
      scimark: SciMark 2.0. Gives C(composite) and the five kernels.
      sqlite: What the role C(bench_sqlite) prints.
      startup: What the role C(bench_startup) prints.
      stream: >-
        layercost-stream, STREAM or HPC Challenge. Gives C(copy), C(scale), C(add) and C(triad). From layercost-stream
        those are of all passes, and C(copy_best) and so on of the best.
      sysbench: A report of sysbench 0.4 to 1.1. Gives C(throughput), or C(time) for mutex, and the latencies.
      visits: What the role C(bench_rising_load) prints.
      wrk: The report of wrk or wrk2. Gives C(throughput) and the latencies.
      ycsb: The report of a load or a run. Gives the C(throughput) of successes, and the latencies of each operation.
  interval:
    description: For V(jmeter). Also give the throughput of each whole interval of so many seconds.
    type: float
  system:
    description: For V(phoronix). The system to read, in a file that has several.
    type: str
  metrics:
    description: For V(command). The rules of C(bench_command_metrics).
    type: dict
notes:
  - netperf prints no closing line, and Ansible strips the final newline from C(stdout). If the text then ends in a
    latency percentile, it cannot be told from one that lost digits, and is refused. Select C(THROUGHPUT_UNITS) last.
"""

EXAMPLES = r"""
- name: Run STREAM
  ansible.builtin.command: ./stream
  register: stream
  changed_when: false

- name: Show the triad bandwidth in bytes per second
  ansible.builtin.debug:
    msg: "{{ (metrics | items2dict(key_name='metric')).triad }}"
  vars:
    metrics: "{{ stream.stdout | layercost.lab.parse_benchmark('stream') }}"

- name: Read a saved HPL result
  ansible.builtin.set_fact:
    hpl: "{{ lookup('ansible.builtin.file', 'HPL.out') | layercost.lab.parse_benchmark(tool='linpack') }}"
"""

RETURN = r"""
_value:
  description: The metrics.
  type: list
  elements: dict
  contains:
    metric:
      description: A name that is unique in the list.
      type: str
    value:
      description: A finite number.
      type: float
    unit:
      description: A unit with no prefix, such as C(B/s), C(bit/s), C(FLOP/s), C(ops/s) or C(s).
      type: str
    better:
      description: V(higher), V(lower), or V(none) for context that gets no overhead.
      type: str
"""

from collections.abc import Callable

from ansible.errors import AnsibleFilterError

from ..plugin_utils.parsers import TOOLS, Metric, ParseError, parse
from ..plugin_utils.parsers.time_limit import within_time_limit


def parse_benchmark(text: object, tool: object = None, **options: object) -> list[Metric]:
    if not isinstance(tool, str):
        raise AnsibleFilterError(f"parse_benchmark needs the name of the tool: one of {', '.join(TOOLS)}.")
    if not isinstance(text, str):
        raise AnsibleFilterError("parse_benchmark reads one string, such as a registered result's stdout.")
    try:
        return within_time_limit(lambda: parse(tool, text, options), tool, len(text))
    except ParseError as error:
        raise AnsibleFilterError(str(error)) from None


class FilterModule:
    def filters(self) -> dict[str, Callable[..., list[Metric]]]:
        return {"parse_benchmark": parse_benchmark}
