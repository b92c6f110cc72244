import os

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers.time_limit import within_time_limit


@pytest.mark.parametrize(
    ("tool", "size", "has_own_process"), [("command", 10, True), ("fio", 10_000, False), ("fio", 10_001, True)]
)
def test_users_pattern_or_a_long_output_is_parsed_in_a_process_that_can_be_ended(tool, size, has_own_process):
    assert (within_time_limit(os.getpid, tool, size) != os.getpid()) == has_own_process
