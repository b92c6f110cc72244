"""The toolbox's C programs, compiled here and read by their parsers."""

import os
import re
import shutil
import socket
import struct
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.parsers import ParseError, parse

SOURCES = Path(__file__).resolve().parents[4] / "roles/toolbox/files/parts/programs"
LOCAL_PROBES = ["syscall", "context_switch", "page_fault", "random_access", "fork_exec"]
LOCAL_PROBES += ["file_create", "copy_up", "direct_read", "fsync"]
TCP_PROBES = ["tcp_rr", "tcp_stream", "tcp_connect"]

# Stands in for OpenBLAS. It solves only order 1, and adds ERROR to the answer.
TINY_LAPACK = """
#include <math.h>
void dgetrf_(int *m, int *n, double *a, int *lda, int *pivots, int *info) { *info = 0; }
void dgetrs_(char *t, int *n, int *k, double *a, int *lda, int *p, double *b, int *ldb, int *info)
{ *b = *b / *a + ERROR; *info = 0; }
void openblas_set_num_threads(int threads) {}
int openblas_get_num_threads(void) { return 1; }
char *openblas_get_corename(void) { return "tiny"; }
char *openblas_get_config(void) { return "tiny"; }
"""

# Has 100 turns of 1 ms, each of which faults in 50 pages. Its clock is made up, and takes 0.1 ms to read.
STEADY_TURNS = """
#include <sys/mman.h>
#include "counters.h"
static double seconds;
double now(void) { return seconds += 0.0001; }
void mark(const char *moment) {}
int main(void) {
    begin_work(STEADY_WORK);
    for (int turn = 0; turn < 100; turn++) {
        if (turn) { pause_counting(); resume_counting(); }
        for (int i = 0; i < 50; i++) *(char *)mmap(0, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) = 1;
        seconds += 0.001;
    }
    end_work();
    print_counters();
}
"""

# On a busy machine, one delayed reading can spend the counters' budget, and a few turns then stand for all.
COUNT_EVERY_TURN = ("counters.c", "#define USAGE_BUDGET 0.004", "#define USAGE_BUDGET 1000")

pytestmark = pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")


class Program:
    """A program built from a copy of the sources, in which each of `changes` has replaced a piece of a file."""

    def __init__(self, directory, pattern, *options, changes=()):
        copy = shutil.copytree(SOURCES, directory / "sources")
        for name, old, new in changes:
            assert old in (copy / name).read_text()
            (copy / name).write_text((copy / name).read_text().replace(old, new))
        self.path = directory / "program"
        files = [*copy.glob(pattern), copy / "counters.c", copy / "program.c", copy / "turns.c"]
        subprocess.run(["gcc", "-O2", "-o", self.path, *files, *options, "-lm"], check=True)

    def __call__(self, *arguments, cwd=None):
        return subprocess.run([self.path, *arguments], capture_output=True, text=True, env={}, cwd=cwd, check=False)

    def in_turns(self, *arguments, cwd=None, pause=0, is_counted=False):
        """Give the program turns of 1 ms with a pause before each. Return its answers and its output.

        With `is_counted` it counts, and its standard error is a part of the output.
        """
        (go_read, go_write), (answer_read, answer_write) = os.pipe(), os.pipe()
        shell = ["bash", "-c", f'exec "$@" 3<&{go_read} 4>&{answer_write}', "bash", self.path, *arguments]
        options = {"env": {"LAYERCOST_TURNS": "yes"}, "pass_fds": (go_read, answer_write), "cwd": cwd}
        if is_counted:
            options["env"]["LAYERCOST_COUNTERS"] = "yes"
            options["stderr"] = subprocess.STDOUT
        answers = []
        with subprocess.Popen(shell, stdout=subprocess.PIPE, text=True, **options) as process:
            os.close(answer_write)
            with os.fdopen(answer_read) as lines:
                for line in lines:
                    answers.append(line.strip())
                    time.sleep(pause)
                    os.write(go_write, b"1000\n" if line == "more\n" else b"0\n")
            output = process.stdout.read()
        os.close(go_read)
        os.close(go_write)
        return answers, output


def values(tool, text):
    return {metric["metric"]: metric["value"] for metric in parse(tool, text)}


def build_linpack(directory, error):
    (directory / "lapack.c").write_text(TINY_LAPACK)
    return Program(directory, "linpack.c", f"-DERROR={error}", directory / "lapack.c")


@pytest.fixture(scope="module")
def linpack(tmp_path_factory):
    return build_linpack(tmp_path_factory.mktemp("linpack"), "0")


@pytest.fixture(scope="module")
def stream(tmp_path_factory):
    return Program(tmp_path_factory.mktemp("stream"), "stream.c", "-fopenmp")


@pytest.fixture(scope="module")
def probe(tmp_path_factory):
    return Program(tmp_path_factory.mktemp("probe"), "probe/*.c")


@contextmanager
def probe_arguments(program, test, directory):
    """Yield the arguments of a probe that runs for 20 ms, with its server or its seeds in place."""
    if test not in TCP_PROBES:
        (directory / "seeds").mkdir()
        assert program("seed", directory / "seeds").returncode == 0
        yield test, "0.02", "1000000", directory / "seeds", "0"
        return
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with subprocess.Popen([program.path, "serve", "4096", "127.0.0.1", str(port)], cwd=program.path.parent) as server:
        try:
            while f":{port:04X} 00000000:0000 0A" not in Path("/proc/net/tcp").read_text():
                assert server.poll() is None
            yield test, "0.02", "4096", "127.0.0.1", str(port)
        finally:
            server.kill()


def test_the_linpack_rate_is_all_operations_over_all_time(linpack):
    text = linpack("1", "1", "0.01").stdout
    metrics = values("linpack", text)
    assert metrics["rate"] * metrics["time"] == pytest.approx(2 / 3 + 3 / 2, rel=1e-6)
    assert "seconds: 0.00" not in text


@pytest.mark.parametrize("error", ["1e-9", "NAN", "INFINITY"])
def test_a_wrong_solution_fails(tmp_path, error):
    result = build_linpack(tmp_path, error)("1", "1", "0")
    assert result.returncode == 1
    assert "PASSED" not in result.stdout
    with pytest.raises(ParseError, match="failed its check"):
        parse("linpack", result.stdout)


@pytest.mark.parametrize(("threads", "repeats"), [("1", "5000"), ("3", "2")])
def test_stream_validates(stream, threads, repeats):
    metrics = values("stream", stream("100003", threads, repeats).stdout)
    assert (metrics["array_size"], metrics["threads"]) == (100000, int(threads))


def test_one_stalled_pass_counts_in_streams_figures_and_not_in_its_best(tmp_path):
    change = ("stream.c", "total[k] += seconds;", "seconds = pass == 2 ? 7 : 1; total[k] += seconds;")
    metrics = values("stream", Program(tmp_path, "stream.c", "-fopenmp", changes=[change])("80000", "1", "4").stdout)
    assert (metrics["triad"], metrics["triad_best"]) == (3 * 80000 / 3, 3 * 80000)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("c[i] = a[i];", "c[i] = a[0];"),
        ("c[i] = a[i] + b[i];", "c[i] = NAN;"),
        ("= run_kernel(", "= pass == 2500 ? 1 : run_kernel("),
    ],
)
def test_stream_notices_a_broken_kernel_or_one_missed_pass(tmp_path, old, new):
    result = Program(tmp_path, "stream.c", "-fopenmp", changes=[("stream.c", old, new)])("65536", "1", "5000")
    assert result.returncode == 1
    assert "B/s" not in result.stdout
    assert "hold a wrong value" in result.stderr


@pytest.mark.parametrize("test", LOCAL_PROBES + TCP_PROBES)
def test_a_probe_gives_the_wall_time_and_the_cpu_time_of_one_operation(probe, tmp_path, test):
    with probe_arguments(probe, test, tmp_path) as arguments:
        metrics = values("probe", probe(*arguments, cwd=tmp_path).stdout)
    assert metrics["wall_time"] * metrics["rate"] == pytest.approx(1)
    assert metrics["wall_time"] * metrics["operations"] >= 0.02 or metrics["operations"] == 256
    # No probe has more than two processes.
    assert 0 < metrics["cpu_time"] < 2.5 * metrics["wall_time"]
    assert metrics.get("throughput") == (pytest.approx(8 * 4096 * metrics["rate"]) if test == "tcp_stream" else None)


@pytest.mark.parametrize(
    ("test", "name", "old", "new"),
    [
        ("syscall", "processes.c", "SYS_getppid", "SYS_getpid"),
        ("context_switch", "processes.c", "counter++;", ""),
        ("fork_exec", "processes.c", "execve(own_path,", 'execve("/nowhere",'),
        ("page_fault", "memory.c", "MADV_DONTNEED", "MADV_NORMAL"),
        ("random_access", "memory.c", "i < count; i++)\n        line", "i < count - 1; i++)\n        line"),
        ("copy_up", "files.c", "write_blocks(file, 1, 0);", ""),
        ("direct_read", "files.c", "fill_blocks(count, first);", ""),
        ("fsync", "files.c", "write_blocks(data_file, 1, synced_writes % SLICE_BLOCKS);", ""),
        ("tcp_stream", "network.c", "send_message(lasting_connection, NO_ANSWER);", "sent++;"),
        ("tcp_rr", "network.c", "++*received;", ";"),
    ],
)
def test_a_probe_notices_when_its_work_is_not_done(tmp_path, test, name, old, new):
    broken = Program(tmp_path, "probe/*.c", changes=[(f"probe/{name}", old, new)])
    with probe_arguments(broken, test, tmp_path) as arguments:
        result = broken(*arguments, cwd=tmp_path)
    assert result.returncode == 1
    with pytest.raises(ParseError, match="failed its check"):
        parse("probe", result.stdout)


def test_the_server_goes_on_if_the_reset_of_a_connection_is_lost(probe, tmp_path):
    answer_and_last = 5
    with probe_arguments(probe, "tcp_connect", tmp_path) as (*__, address, port), ExitStack() as never_reset:
        for number in range(3):
            connection = never_reset.enter_context(socket.create_connection((address, port), timeout=10))
            connection.sendall(struct.pack("!QQ", number, answer_and_last).ljust(4096))
            assert struct.unpack("!QQ", connection.recv(16)) == (number + 1, 0)


def amounts_in(output):
    return {name: float(amount) for name, amount in re.findall(r"^@counter (\w+) (\S+)$", output, re.MULTILINE)}


def counted(program, *arguments, **options):
    """Run a program in turns, and return the amounts that it has counted, and its whole output."""
    output = program.in_turns(*arguments, is_counted=True, **options)[1]
    return amounts_in(output), output


@pytest.fixture(scope="module")
def counting(tmp_path_factory):
    """A probe that counts in every turn."""
    return Program(tmp_path_factory.mktemp("counting"), "probe/*.c", changes=[COUNT_EVERY_TURN])


class TestCounters:
    @pytest.mark.parametrize(
        ("test", "counter", "least", "most"),
        [
            ("page_fault", "minor_faults", 0.9, 1.1),
            ("syscall", "minor_faults", 0, 0.001),
            # Half of the switches are those of the second process.
            ("context_switch", "context_switches", 0.9, 1.1),
            ("fork_exec", "minor_faults", 20, 1000),
        ],
    )
    def test_a_probe_counts_what_its_operation_is_known_to_do(self, counting, test, counter, least, most):
        amounts, output = counted(counting, test, "0.02", "16")
        assert least <= amounts[counter] / values("probe", output)["operations"] <= most

    @pytest.mark.parametrize("test", ["syscall", "context_switch", "tcp_rr", "tcp_connect"])
    def test_user_and_system_time_add_up_to_the_cpu_time_of_all_its_processes(self, counting, tmp_path, test):
        with probe_arguments(counting, test, tmp_path) as (name, __, *rest):
            # The split needs a timer tick that finds the probe running, and there may be only 100 in a second.
            amounts, output = counted(counting, name, "0.5", *rest, pause=0.0003)
        metrics = values("probe", output)
        cpu_seconds = metrics["cpu_time"] * metrics["operations"]
        assert amounts["user_time"] + amounts["system_time"] == pytest.approx(cpu_seconds, rel=0.3)
        assert amounts["elapsed_time"] == pytest.approx(metrics["wall_time"] * metrics["operations"])

    def test_the_hand_overs_are_not_counted(self, tmp_path):
        """Each hand-over here faults in a hundred pages."""
        old = "    await_idle_threads();\n"
        new = old + "static volatile char heap[1 << 28]; static int at;"
        new += "for (int i = 0; i < 100; i++, at += 4096) heap[at] = 1;"
        faulting = Program(tmp_path, "probe/*.c", changes=[("turns.c", old, new), COUNT_EVERY_TURN])
        assert counted(faulting, "syscall", "0.02", "16")[0]["minor_faults"] < 20

    def test_the_first_turns_stand_for_all_once_the_budget_is_spent(self, tmp_path):
        (tmp_path / "steady.c").write_text(STEADY_TURNS)
        files = [tmp_path / "steady.c", SOURCES / "counters.c"]
        subprocess.run(["gcc", f"-I{SOURCES}", "-o", tmp_path / "steady", *files, "-lm"], check=True)
        environment = {"LAYERCOST_COUNTERS": "yes"}
        result = subprocess.run([tmp_path / "steady"], env=environment, capture_output=True, text=True, check=True)
        amounts = amounts_in(result.stderr)
        # A turn's readings take 0.2 ms, so reading all would take 20 ms.
        assert amounts["reading_time"] == pytest.approx(0.004, abs=0.0003)
        assert amounts["softirq_coverage"] == pytest.approx(0.16, abs=0.015)
        assert amounts["minor_faults"] == pytest.approx(100 * 50, rel=0.05)

    def test_the_time_of_short_lived_children_is_not_split(self, counting):
        assert counted(counting, "fork_exec", "0.05", "16")[0].keys().isdisjoint({"user_time", "system_time"})

    def test_streams_first_touch_of_its_arrays_is_not_counted(self, tmp_path):
        """The arrays have 6,600 small pages. A few faults remain, as code runs for the first time."""
        stream = Program(tmp_path, "stream.c", "-fopenmp", changes=[COUNT_EVERY_TURN])
        assert counted(stream, "9000000", "1", "3")[0]["minor_faults"] < 10


class TestTurns:
    @pytest.mark.parametrize("test", LOCAL_PROBES + TCP_PROBES)
    def test_a_probe_takes_turns(self, probe, tmp_path, test):
        with probe_arguments(probe, test, tmp_path) as arguments:
            answers, output = probe.in_turns(*arguments, cwd=tmp_path)
        assert answers == ["more"] * (len(answers) - 1) + ["done"]
        assert len(answers) > 2 and values("probe", output)["operations"] > 0

    @pytest.mark.parametrize("threads", ["1", "2"])
    def test_stream_validates_in_slices_of_which_the_last_is_short(self, stream, threads):
        answers, output = stream.in_turns("9000000", threads, "3")
        assert len(answers) > 4 and values("stream", output)["array_size"] == 9000000

    def test_the_time_between_turns_is_not_counted(self, probe, linpack):
        answers, output = probe.in_turns("syscall", "0.003", "16", pause=0.5)
        metrics = values("probe", output)
        assert metrics["wall_time"] * metrics["operations"] < 0.5 < 0.5 * len(answers)
        assert float(linpack.in_turns("1", "1", "0", pause=0.5)[1].split("seconds: ")[1].split()[0]) < 0.5

    def test_a_program_that_nobody_gives_turns_says_so(self, probe):
        command = [probe.path, "syscall", "1", "16"]
        result = subprocess.run(command, env={"LAYERCOST_TURNS": "yes"}, capture_output=True, text=True, check=False)
        assert result.returncode == 2 and "nothing gives it turns" in result.stderr


@pytest.mark.parametrize(
    ("program", "arguments", "cause"),
    [
        ("linpack", "1 1", "usage"),
        ("linpack", "2k 1 0", "ORDER must be"),
        ("linpack", "1 -1 0", "THREADS must be"),
        ("linpack", "1 2 0", "runs only 1"),
        ("linpack", "1 1 nan", "MIN_SECONDS must be"),
        ("stream", "65536 1", "usage"),
        ("stream", "100m 1 2", "ARRAY_BYTES must be"),
        ("stream", "65536 1 1", "REPEATS must be"),
        ("probe", "syscall 1", "usage"),
        ("probe", "nap 1 16", "no TEST 'nap'"),
        ("probe", "syscall 1 0", "SIZE must be"),
    ],
)
def test_bad_arguments(request, program, arguments, cause):
    result = request.getfixturevalue(program)(*arguments.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def build_pi(directory, *changes):
    if subprocess.run(["gcc", "-E", "-include", "gmp.h", "-"], input=b"", capture_output=True, check=False).returncode:
        pytest.skip("needs GMP's header")
    return Program(directory, "pi.c", "-lgmp", changes=changes)


@pytest.fixture(scope="module")
def pi(tmp_path_factory):
    return build_pi(tmp_path_factory.mktemp("pi"))


@pytest.mark.parametrize("digits", [10**4, 10**5, 10**6])
def test_pi_has_the_known_digits(pi, digits):
    assert values("pi", pi(str(digits)).stdout)["digits"] == digits


@pytest.mark.parametrize(
    ("old", "new"),
    [("DIGITS_PER_TERM = 14", "DIGITS_PER_TERM = 15"), ("    return text;", "text[5000] ^= 1; return text;")],
)
def test_wrong_digits_of_pi_are_refused(tmp_path, old, new):
    with pytest.raises(ParseError, match="the digits are wrong"):
        parse("pi", build_pi(tmp_path, ("pi.c", old, new))("10000").stdout)


def test_one_computation_of_pi_takes_many_turns_and_counts_only_their_time(pi):
    began = time.monotonic()
    answers, output = pi.in_turns("1000000", pause=0.005)
    assert answers[-1] == "done" and answers.count("more") > 20
    in_turns = values("pi", output)["time"]
    assert 0.001 * (answers.count("more") - 1) < in_turns < time.monotonic() - began - 0.005 * len(answers)
