import os
import re
import select
import signal

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.cpu_limit import CpuLimitExceeded, with_cpu_limit


def endless_search():
    return re.search(r"((?:\d+,?)+) ops/s", "1234567890" * 8)


def test_results_and_errors_come_back():
    assert with_cpu_limit(lambda: [7], 5) == [7]
    with pytest.raises(ZeroDivisionError):
        with_cpu_limit(lambda: 1 / 0, 5)


def test_a_search_that_never_ends_is_cut_off():
    with pytest.raises(CpuLimitExceeded):
        with_cpu_limit(endless_search, 0.2)


def test_the_search_and_its_worker_die_with_the_controller():
    """All three processes hold a pipe open, so it closes only when the last of them has ended."""
    reader, writer = os.pipe()

    def announce_and_search():
        os.write(writer, b"searching")
        endless_search()

    controller = os.fork()
    if not controller:
        try:
            if os.fork():
                signal.pause()
            with_cpu_limit(announce_and_search, 120)
        finally:
            os._exit(0)
    os.close(writer)
    assert os.read(reader, 9) == b"searching"
    os.kill(controller, signal.SIGKILL)
    os.waitpid(controller, 0)
    assert select.select([reader], [], [], 60)[0]
    assert os.read(reader, 1) == b""
