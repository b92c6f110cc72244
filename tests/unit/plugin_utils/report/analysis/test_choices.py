"""The first screen: one finding for each choice, with its absolute cost, in words that a person would use."""

import json

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.number_format import readable_quantity
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import build_report, read_results
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.as_json import report_json
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.figures import draw
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.page.as_markdown import markdown_text
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.page.sections import document
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.terminal import terminal_text
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.analysis.test_analysis import report_from, texts
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.explained import measured
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.runs import report_of
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import edited, simulated_run

VARIANTS = "storage: [bind, volume, layer], network: [host, nat], client: local"
PROBES = "{benchmark: probe, test: [syscall, page_fault, file_create, tcp_rr]}"


def report_with(tmp_path, runtimes, added, workloads=PROBES, variants=VARIANTS):
    """Natively, an operation takes 95 µs on average."""
    stacks = f"{{target: lab1, runtime: [native, {runtimes}], {variants}}}"
    return report_of(measured(tmp_path, stacks, workloads, added, noise=1e-4))


def test_each_choice_has_a_line_with_its_absolute_cost_and_what_avoids_it(tmp_path):
    assert texts(report_with(tmp_path, "docker", {"layer": 50, "nat": 30}), "choice") == [
        "Docker costs the same as native, within 2%, in all 4 tests.",
        "A volume costs the same as a bind mount, within 2%.",
        "Writing to the container's layer adds 47 µs to making a file (+50%). A bind mount or a volume avoids it.",
        "NAT adds 28 µs to a round trip (+30%). Host networking avoids it, but weakens isolation.",
    ]


def test_a_setting_is_charged_only_what_it_adds_to_the_container(tmp_path):
    docker, *__, nat = texts(report_with(tmp_path, "docker", {"other": 20, "nat": 30}), "choice")
    assert docker.startswith("Docker adds 19 µs to ") and docker.endswith("Of the other tests, 1 is worse (+20%).")
    assert nat.startswith("NAT adds 28 µs to a round trip (+25%).")


@pytest.mark.parametrize(("network", "has_note"), [("[host, nat]", True), ("nat", False)])
def test_a_note_says_why_a_finding_and_the_table_differ_where_they_can(tmp_path, network, has_note):
    variants = f"network: {network}, client: local"
    report = report_with(tmp_path, "docker", {"other": 20, "nat": 30}, "{benchmark: probe, test: tcp_rr}", variants)
    for text in (terminal_text(report, None), markdown_text(document(report, {}))):
        assert ("The tables give each stack's whole cost." in text) == has_note


def test_one_line_compares_a_setting_under_several_runtimes(tmp_path):
    report = report_with(tmp_path, "lxc, gvisor", {"nat": 30}, variants="network: [host, nat], client: local")
    assert texts(report, "choice")[-1].startswith(
        "NAT adds 28 µs to a round trip (+30%) under LXC. It adds 28 µs under gVisor with its own network stack."
    )


def test_a_stack_without_the_steps_before_it_says_what_else_it_has(tmp_path):
    report = report_with(tmp_path, "docker", {"other": 10, "nat": 30}, variants="storage: bind, client: local")
    (docker,) = texts(report, "choice")
    assert docker.startswith("Docker adds 9.5 µs to ") and "38 µs to a round trip (+40%) with NAT." in docker
    alone = report_with(tmp_path, "docker", {"nat": 30}, "{benchmark: probe, test: tcp_rr}", "client: local")
    assert texts(alone, "choice") == ["Docker with NAT adds 28 µs to a round trip (+30%)."]


def test_a_cost_at_several_instances_says_so(tmp_path):
    def cost(stack):
        return 1.5 if stack.runtime == "docker" and stack.instances == 3 else 1

    stacks = "{target: lab1, runtime: [native, docker], instances: [1, 3]}"
    report = report_of(simulated_run(tmp_path, stacks, "{benchmark: pi}", cost=cost, noise=1e-4))
    assert texts(report, "choice") == [
        "Docker slows digits of pi from 147 to 97.8 MB/s (+50% in time) at 3 instances. "
        "Of the other tests, 1 is within 2%."
    ]


def test_the_cost_to_a_whole_program_is_never_crowded_out(tmp_path):
    def cheaper_redis(entry):
        if entry["workload"] == "redis" and "docker" in entry["stack"]:
            entry["metrics"][0]["value"] *= 1.1

    workloads = "{benchmark: probe, test: [syscall, page_fault, fork_exec, context_switch]}, {benchmark: redis}"
    run = simulated_run(tmp_path, "{target: lab1, runtime: [native, docker]}", workloads, noise=1e-4)
    assert "Redis from" in texts(report_of(edited(run, cheaper_redis)), "choice")[0]


@pytest.mark.parametrize(
    ("stacks", "large", "words"),
    [
        (
            "{target: lab1, runtime: [native, docker], instances: [1, 2, 3, 4, 5, 6, 7]}",
            {"instances": 7},
            "(+300% in time) at 7 inst",
        ),
        (
            "{target: lab1, runtime: [native, docker], storage: layer}",
            {"storage": "layer"},
            "(+300%) with files in its layer",
        ),
        (
            "{target: [lab1, alpine1, coreos1, debian1], runtime: [native, docker]}",
            {"target": "debian1"},
            "28 ns in debian1",
        ),
    ],
)
def test_the_largest_cost_is_always_named(tmp_path, stacks, large, words):
    def cost(stack):
        if stack.runtime == "native":
            return 1
        return 4 if all(getattr(stack, key) == value for key, value in large.items()) else 1.03

    workloads = "{benchmark: probe, test: [syscall, page_fault, fork_exec, file_create]}"
    report = report_of(simulated_run(tmp_path, stacks, workloads, cost=cost, noise=1e-4))
    docker = next(text for text in texts(report, "choice") if text.startswith("Docker"))
    assert words in docker


def test_of_many_choices_those_with_the_largest_costs_are_kept():
    stacks = {"a": [100, 100.1] * 3} | {f"s{n}": [110 + n, 110.1 + n] * 3 for n in range(14)}
    *named, more = texts(report_from({("w", "m", None): stacks}), "choice")
    assert [text.split()[0] for text in named] == [f"s{n}" for n in range(2, 14)]
    assert more == "The tables have 2 more choices."


def test_a_setting_is_not_charged_for_what_only_the_baseline_has(tmp_path):
    stacks = (
        "{target: lab1, runtime: docker, limits: {memory: 1g}}, {target: lab1, runtime: docker, engine_args: --init}"
    )
    run = measured(tmp_path, stacks, cost=lambda stack: 1 if stack.engine_args else 1.2, noise=1e-4)
    (text,) = texts(build_report(*read_results(run, "lab1/docker/--init")), "choice")
    assert text.endswith("(+20%), compared with Docker with --init.")


def test_a_guest_is_not_charged_for_its_container_where_no_host_was_measured(tmp_path):
    stacks = "{target: [alpine1, debian1], runtime: [native, docker]}"
    report = report_of(measured(tmp_path, stacks, cost=lambda one: 1.5 if one.runtime == "docker" else 1, noise=1e-4))
    guest, docker = texts(report, "choice")
    assert guest == "The guest debian1 costs the same as the guest alpine1, within 2%."
    assert docker == "Docker adds 47 µs to a system call (+50%) in alpine1. It adds 47 µs in debian1."


@pytest.mark.parametrize(
    ("first", "second", "ending"),
    [
        ("network: nat", "network: host", "but weakens isolation."),
        ("network: nat", "engine_args: --security-opt seccomp=unconfined", "but weakens isolation."),
        ("storage: bind", "storage: tmpfs", "but keeps the files only in memory."),
    ],
)
def test_a_gain_names_what_it_gives_up(tmp_path, first, second, ending):
    def cost(stack):
        return 0.8 if stack.network == "host" or stack.engine_args or stack.storage == "tmpfs" else 1

    stacks = ", ".join(f"{{target: lab1, runtime: docker, client: local, {one}}}" for one in (first, second))
    test = "fsync" if "storage" in first else "tcp_rr"
    (text,) = texts(report_of(measured(tmp_path, stacks, f"{{benchmark: probe, test: {test}}}", cost=cost)), "choice")
    assert " does better than " in text and text.endswith(ending)


def test_a_narrow_interval_from_too_few_rounds_is_not_called_large():
    report = report_from({("w", "m", None): {"a": [100, 100.1] * 3, "b": [100.1, 100] * 3}})
    assert texts(report, "choice")[0].startswith("Probably small: the cost of b (too few rounds)")


def test_a_wide_interval_stands_in_place_of_its_figure():
    report = report_from({("w", "m", None): {"a": [100] * 6, "b": [110, 150, 120, 140, 115, 145]}})
    assert texts(report, "choice") == ["b adds 30 s to w (m) (+12 to +49%), compared with a."]


def test_workloads_and_stacks_that_would_share_a_name_are_told_apart(tmp_path):
    lab = "lab_metal: {hosts: {lab1: {layercost_lab_address: 10.0.0.1}}}\n"
    lab += "lab_clients: {hosts: {gen: {layercost_lab_address: 10.0.0.2}}}"
    stacks = "{target: lab1, runtime: native, client: [local, gen]}"
    names = report_of(simulated_run(tmp_path, stacks, "{benchmark: iperf3, clients: [1, 4]}", lab=lab)).names
    assert names.workload("iperf3 clients=4") == "TCP streams (iperf3), clients=4"
    assert [names.stack("iperf3 clients=4", name) for name in ("lab1/native", "lab1/native/gen")] == [
        "Native, with a client beside it",
        "Native, called from gen",
    ]


def test_the_terminal_has_the_system_and_the_headlines_and_no_exact_names(tmp_path):
    run = measured(tmp_path, workloads=PROBES)
    with run.editing() as manifest:
        manifest["environments"]["lab1"] |= {"cpu": "Xeon 9", "cpus": 4, "docker": {"socket": {"version": "28.1"}}}
    text = terminal_text(report_of(run), None)
    assert "Measured on lab1: Xeon 9, 4 CPUs, 8.0 GiB; kernel 6.1.0; Docker 28.1; files on ext4." in text
    assert "Docker with NAT" in text and "lab1/docker" not in text
    assert "lab1/docker/nat" in terminal_text(report_of(run), None, has_details=True)


@pytest.mark.parametrize(
    ("os", "version"), [("OpenStack", "OpenStack, compute API 2.93"), ("VMware ESXi 8.0.2", "VMware ESXi 8.0.2")]
)
def test_a_hypervisor_that_is_the_whole_system_is_named_once(tmp_path, os, version):
    run = measured(tmp_path)
    with run.editing() as manifest:
        manifest["environments"]["lab1"] |= {"os": os, "hypervisor": {"version": version}}
    text = " ".join(terminal_text(report_of(run), None).split())
    assert version in text
    assert text.count(os) == 1


def test_a_stack_alone_prints_its_mean(tmp_path):
    text = terminal_text(report_of(measured(tmp_path, "{target: lab1, runtime: native}")), None)
    assert "System calls Native wall_time 94." in " ".join(text.split())


def test_each_suite_has_a_heat_map_unless_it_shares_its_stacks_with_another(tmp_path):
    figures = draw(report_with(tmp_path, "docker", {"nat": 30}))["heat-map"]
    assert [figure.caption.partition(", against native")[0] for figure in figures] == [
        "CPU and memory",
        "Disk",
        "Network",
    ]


@pytest.mark.parametrize(
    ("value", "unit", "text"),
    [(1.14e-5, "s", "11 µs"), (9.97e-7, "s", "1 µs"), (0.2461, "s", "250 ms"), (4.2e4, "ops/s", "42 kops/s")],
)
def test_a_quantity_in_a_sentence_has_two_digits(value, unit, text):
    assert readable_quantity(value, unit) == text


def test_a_finding_says_where_the_time_went_and_the_files_have_the_counters(tmp_path):
    def count(entry):
        elapsed = entry["metrics"][0]["value"]
        softirq = elapsed * (0.4 if entry["stack"].endswith("nat") else 0.22)
        values = {"elapsed_time": elapsed, "softirq_time": softirq, "system_time": elapsed, "user_time": 0}
        missing = {"It has no PMU.": ["cycles"]}
        entry["counters"] = {"per": "operation", "scope": "processes", "values": values, "not_measured": missing}

    run = measured(tmp_path, workloads="{benchmark: probe, test: tcp_rr}", added={"nat": 30}, noise=1e-4)
    report = report_of(edited(run, count))
    assert texts(report, "choice")[-1].startswith("NAT adds 28 µs to a round trip (+30%), most of it in softirqs.")
    stored = json.loads(report_json(report))
    extra = {row["counter"]: row["extra"] for row in stored["counters"] if row["stack"] == "lab1/docker/nat"}
    assert extra["softirq_time"] == pytest.approx(28.4e-6, rel=0.02) and "cycles" not in extra
    assert stored["counters_not_measured"][0]["counters"] == ["cycles"]
    page = markdown_text(document(report, {})).partition("## Where the time went")[2]
    assert "Docker with NAT" in page and "It has no PMU." in page
