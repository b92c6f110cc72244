import subprocess
import time

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.deadline import DeadlineExceeded, deadline
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import Unreachable, call, compose, read_reply

HOSTILE = 'it\'s "$(echo x)" `y` \\ ; @done'
SCRIPT = compose(
    [], {"text": HOSTILE}, ['say fact "$text"', r"printf '@done\n\377\r\n' | send file", call("fail", "a\nb")]
)


def run(text):
    return subprocess.run(["sh", "-s"], input=text, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("garble", [str, lambda text: "Welcome!\n" + text.replace("\n", "\r\n") + "Connection closed."])
def test_answer_arrives_whole(garble):
    reply = read_reply(garble(run(SCRIPT).stdout), "")
    assert (reply.facts, reply.files, reply.errors) == ({"fact": HOSTILE}, {"file": b"@done\n\xff\r\n"}, ["a b"])


def test_every_shortened_answer_is_refused():
    answer = run(SCRIPT).stdout.rstrip()
    for length in range(len(answer)):
        with pytest.raises(Unreachable, match="lost"):
            read_reply(answer[:length], "lost")


def test_shortened_script_runs_nothing():
    assert run(SCRIPT[: SCRIPT.rindex("finish")]).stdout == ""


def test_command_cannot_read_the_rest_of_the_script():
    assert read_reply(run(compose([], {}, ["cat", "say after cat"])).stdout, "").facts == {"after": "cat"}


def test_deadline_ends_the_call_and_its_process():
    started = time.monotonic()
    with subprocess.Popen(["sleep", "60"]) as process, pytest.raises(DeadlineExceeded), deadline(0.1):
        process.wait()
    assert process.returncode < 0
    assert time.monotonic() - started < 30
