import time
from contextlib import suppress
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.monitor import meters


def readings_of(command, count=1, password=""):
    meter = meters.CommandMeter(command, meters.read_watts, {"METER_PASSWORD": password}, 0.05)
    meter.start()
    deadline = time.monotonic() + 20
    while len(meter.readings) < count and time.monotonic() < deadline:
        time.sleep(0.01)
    meter.stop()
    return [value for __, value in meter.readings[:count]]


@pytest.mark.parametrize("text", ["61.5", "61.5W", "61.5 watts", "+6.15e1 W"])
def test_watts(text):
    assert meters.read_watts(text) == 61.5


@pytest.mark.parametrize("text", ["1,250", "0.3 kW", "nan", "inf", "0", "-4", "1e9", "True", "None", "61 62", "\u0666"])
def test_rubbish(text):
    assert isinstance(meters.read_watts(text), str)


@pytest.mark.parametrize("command", ["echo 7", "printf 7", "printf '\\n 7 W\\r\\n'", "yes 7", "echo note >&2; echo 7"])
def test_a_command_prints_once_or_goes_on(command):
    assert readings_of(command, 3) == [7, 7, 7]


def test_nothing_that_a_failing_command_says_is_kept():
    found = readings_of('printf 12; echo "bad login $METER_PASSWORD" >&2; exit 3', password="s3cret")
    assert found == ["Its command ended with exit status 3."]


def test_a_command_that_hangs_is_started_again(monkeypatch, tmp_path):
    monkeypatch.setattr(meters, "SILENCE_SECONDS", 0.2)
    assert readings_of(f"mkdir {tmp_path}/once 2>/dev/null && sleep 600; echo 7") == [7]


def test_stopping_ends_all_that_a_command_started(tmp_path):
    assert readings_of(f"sleep 600 & echo $! >{tmp_path}/pid; echo 7; wait") == [7]
    command_line = Path("/proc", (tmp_path / "pid").read_text().strip(), "cmdline")
    deadline = time.monotonic() + 20
    with suppress(OSError):
        while command_line.read_text():
            assert time.monotonic() < deadline
            time.sleep(0.01)
