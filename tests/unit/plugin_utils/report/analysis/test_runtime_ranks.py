import json

from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import build_report, read_results
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.terminal import terminal_text
from ansible_collections.layercost.lab.tests.unit.plugin_utils.report.simulated import simulated_run

STACKS = (
    "{target: lab1, runtime: [native, docker, podman, lxc, gvisor], storage: [layer, bind]},"
    "{target: lab1, runtime: podman, rootless: true, storage: [layer, bind]}"
)
COSTS = {"native": 1, "docker": 1.2, "podman": 1.3, "lxc": 1.1, "gvisor": 3}


def cost(stack):
    return COSTS[stack.runtime] * (1.1 if stack.rootless else 1) * (1.5 if stack.storage == "layer" else 1)


def report_of(run):
    return build_report(*read_results(run))


def test_each_suite_ranks_the_runtimes_by_their_first_stack(tmp_path):
    report = report_of(simulated_run(tmp_path, STACKS, "{benchmark: [stream, fio]}", cost=cost))
    order = ["lxc", "docker", "podman", "rootless podman", "gvisor"]
    assert [(rank["suite"], rank["runtime"]) for rank in report.runtimes] == [
        (suite, runtime) for suite in ("memory", "disk") for runtime in order
    ]
    on_disk = [rank for rank in report.runtimes if rank["suite"] == "disk"]
    assert all(rank["stack"].endswith("/layer") for rank in on_disk)
    assert [rank["may_be_best"] for rank in on_disk] == [True, False, False, False, False]
    assert "Runtimes in each suite, from the cheapest" in terminal_text(report, None, has_details=True)


def test_the_cost_of_rootless_is_a_layer_of_its_own(tmp_path):
    report = report_of(simulated_run(tmp_path, STACKS, "{benchmark: fio}", cost=cost, noise=0.001))
    (breakdown,) = (one for one in report.layers if one["stack"] == "lab1/podman/rootless/layer")
    factors = {factor["layer"]: round(factor["slowdown"], 2) for factor in breakdown["factors"]}
    assert factors == {"container": 1.3, "rootless": 1.1, "variant": 1.5}


def test_a_figure_from_the_cache_wins_no_ranking(tmp_path):
    run = simulated_run(
        tmp_path, STACKS, "{benchmark: fio}", cost=lambda one: 0.2 if one.runtime == "gvisor" else cost(one)
    )
    flagged = [f"fio on lab1/gvisor/{storage}" for storage in ("layer", "bind")]
    with run.editing() as manifest:
        manifest["flags"] += [{"flag": "direct_io_cached", "subject": name, "detail": "."} for name in flagged]
    report = report_of(run)
    assert {row["reason"] for row in report.headline_rows if "gvisor" in row["stack"]} == {"cached"}
    assert report.runtimes[0]["runtime"] == "lxc" and "gvisor" not in json.dumps(report.runtimes)


def test_one_runtime_has_no_ranking(tmp_path):
    stacks = "{target: lab1, runtime: [native, docker], storage: [layer, bind]}"
    assert report_of(simulated_run(tmp_path, stacks, "{benchmark: fio}")).runtimes == []


def test_no_other_stack_stands_in_for_one_whose_verdict_is_withheld(tmp_path):
    stacks = "{target: lab1, runtime: [native, docker, lxc, gvisor], storage: [bind, tmpfs]}"
    run = simulated_run(tmp_path, stacks, "{benchmark: fio}", cost=cost)
    with run.editing() as manifest:
        manifest["flags"].append({"flag": "direct_io_cached", "subject": "fio on lab1/gvisor/bind", "detail": "."})
    assert [rank["stack"] for rank in report_of(run).runtimes] == ["lab1/lxc/bind", "lab1/docker/bind"]
