"""report.prom in the real promtool and the real node_exporter, which listens on loopback only."""

import json
import re
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.scripts.testing.debian_programs import has_package, unpacked_program
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.exports import every_outcome, nasty_names

MANUAL = Path(__file__).parents[2] / "docs/exports.md"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return [make(tmp_path_factory.mktemp("run")) / "report.prom" for make in (every_outcome, nasty_names)]


@pytest.fixture(scope="module")
def promtool(tmp_path_factory):
    # Since Debian 13 it has a package of its own.
    package = "promtool" if has_package("promtool") else "prometheus"
    return unpacked_program("promtool", package, tmp_path_factory.mktemp("promtool"))


@pytest.fixture
def check_metrics(promtool):
    def check(content):
        done = subprocess.run([promtool, "check", "metrics"], input=content, capture_output=True, check=False)
        return done.returncode, (done.stdout + done.stderr).decode()

    return check


@contextmanager
def node_exporter(program, directory):
    """Run the exporter with its textfile collector alone, and give the address of its metrics."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    options = ["--collector.disable-defaults", "--collector.textfile", f"--collector.textfile.directory={directory}"]
    with subprocess.Popen([program, f"--web.listen-address={address}", *options]) as process:
        try:
            yield f"http://{address}/metrics"
        finally:
            process.kill()


def scrape(url):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 20
    while True:
        try:
            with opener.open(url, timeout=10) as answer:
                return answer.read().decode()
        except OSError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


def our_samples(text):
    """The value of each sample of ours, by its name and its labels."""
    lines = re.findall(r"^(layercost_\w+){(.*)} (\S+)$", text, re.MULTILINE)
    pairs = re.compile(r'\w+="(?:[^"\\]|\\.)*"')
    return {(name, frozenset(pairs.findall(labels))): float(value) for name, labels, value in lines}


def test_promtool_finds_nothing_to_object_to(check_metrics, files):
    for path in files:
        assert check_metrics(path.read_bytes()) == (0, "")


def test_promtool_would_object_to_a_unit_that_is_no_base_unit(check_metrics, files):
    status, output = check_metrics(files[1].read_bytes().replace(b"mean_seconds", b"mean_milliseconds"))
    assert (status != 0, "use base unit" in output) == (True, True)


def test_node_exporter_serves_every_sample_of_two_experiments(files, tmp_path, tmp_path_factory):
    name = "prometheus-node-exporter"
    program = unpacked_program(name, name, tmp_path_factory.mktemp("exporter"))
    for number, path in enumerate(files):
        (tmp_path / f"layercost-{number}.prom").write_bytes(path.read_bytes())
    with node_exporter(program, tmp_path) as url:
        served = scrape(url)
    written = "".join(path.read_text() for path in files)
    assert "\nnode_textfile_scrape_error 0\n" in served
    assert len(our_samples(written)) == written.count("\nlayercost_") > 1000
    assert our_samples(served) == our_samples(written)


def test_the_manuals_alerts_fire_for_the_stacks_that_they_are_meant_for(promtool, files, tmp_path):
    block = MANUAL.read_text().partition("```promql\n")[2].partition("```")[0]
    queries = [line for line in block.splitlines() if line and not line.startswith("#")]
    samples = [line.rpartition(" ") for line in files[0].read_text().splitlines() if not line.startswith("#")]
    # The time of a test starts at zero, which is long before the run, so the last alert stays silent.
    stacks = [["lab1/docker/layer"], ["lab1/docker/data_container", "debian1/native"], []]
    test = {
        "input_series": [{"series": series, "values": value} for series, __, value in samples],
        "promql_expr_test": [
            {
                "expr": f"count by (stack) ({query})",
                "exp_samples": [{"labels": f'{{stack="{stack}"}}', "value": 1} for stack in expected],
            }
            for query, expected in zip(queries, stacks, strict=True)
        ],
    }
    (tmp_path / "test.yml").write_text(json.dumps({"tests": [test | {"interval": "1m"}]}))
    done = subprocess.run([promtool, "test", "rules", "test.yml"], cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
