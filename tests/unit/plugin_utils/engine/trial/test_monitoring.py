"""Trials on hosts whose clocks have nothing in common. Time passes only in the steps."""

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.trial import executor
from ansible_collections.layercost.lab.plugins.plugin_utils.monitor.metrics import Work

OFFSETS = {"lab1": 5_000, "vm": 1_700_000_000, "gen": 40}
SECONDS = 20


class Hosts:
    """Each machine is a quarter busy while the benchmark runs, and fully before and after."""

    def __init__(self, monkeypatch, busy_pct=None, steal_pct=0):
        self.now, self.began, self.jump = 100.0, None, 0
        self._busy_pct, self._steal_pct = busy_pct or {}, steal_pct
        monkeypatch.setattr(executor.time, "monotonic", lambda: self.now)

    def answer(self, lab):
        def tamper(host, commands, reply):
            script, offset = lab.scripts[-1].text, OFFSETS[host]
            self.now += 0.2
            reply.facts["clock.first"] = f"{self.now + offset} {self.now}"
            if "measure" in commands:
                self.began = self.now + 5
                marks = f"@began {self.began + offset}\n@ended {self.began + SECONDS + offset + self.jump}\n"
                reply.files["measure.err"] += marks.encode()
                self.now, offset = self.began + SECONDS + 3, offset + self.jump
            for sampler in ("monitor-host", "monitor-client"):
                if f"\ncollect {sampler}\n" in script:
                    reply.files[f"{sampler}.out"] = self._samples(host).encode()
            reply.facts["clock.last"] = f"{self.now + offset} {self.now}"
            self.now += 0.02

        return tamper

    def _samples(self, host):
        lines, idle_share = ["about 1.0 cpus 4"], 1 - self._busy_pct.get(host, 25) / 100
        for second in range(100, int(self.now)):
            busy = 400 * (second - idle_share * min(max(second - self.began, 0), SECONDS))
            counters = f"busy={busy:.0f} steal={4 * self._steal_pct * second} ticks={400 * second} memory=9 busiest=0"
            lines.append(f"proc {second + OFFSETS[host]}.0 {second} {counters}")
        return "\n".join([*lines, ""])


def run(make_lab, hosts, stack, workload=None):
    lab = make_lab(stack, workload, monitor=True)
    lab.drive(hosts.answer(lab))
    (entry,) = lab.journal
    assert entry["errors"] == []
    return entry, {metric["metric"]: metric["value"] for metric in entry["metrics"]}, lab


@pytest.mark.parametrize(("target", "steps"), [("lab1", 1), ("vm", 3)])
def test_the_window_is_found_in_the_clock_of_the_machine_beneath_with_no_more_steps(
    make_lab, monkeypatch, target, steps
):
    __, values, lab = run(make_lab, Hosts(monkeypatch), {"target": target})
    assert (values["host_cpu_mean"], values["host_cpu_peak"]) == pytest.approx((25, 25), abs=0.3)
    assert values["host_cpu_time"] == pytest.approx(SECONDS, rel=0.01)
    assert len(lab.steps) == steps


@pytest.mark.parametrize("jump", [2, -2])
def test_a_guests_clock_that_jumps_costs_the_monitors_metrics_and_not_the_trial(make_lab, monkeypatch, jump):
    hosts = Hosts(monkeypatch)
    hosts.jump = jump
    entry, values, __ = run(make_lab, hosts, {"target": "vm"})
    assert list(values) == ["value"]
    assert "cpu" in entry["monitor"]["lab1"]["not_measured"]["A host's clock was set during the trial."]


@pytest.mark.parametrize(
    ("client", "busy_pct", "detail"),
    [
        ("gen", {"gen": 93}, "On gen, the client had a CPU fully busy"),
        ("gen", {"lab1": 100}, None),
        ("local", {"lab1": 100}, None),
    ],
)
def test_a_saturated_load_generator(make_lab, monkeypatch, client, busy_pct, detail):
    entry, values, __ = run(make_lab, Hosts(monkeypatch, busy_pct), {"client": client}, {"start": "x"})
    assert [detail in flag["detail"] for flag in entry["flags"]] == ([True] if detail else [])
    assert ("client_cpu_mean" in values) == (client == "gen")


@pytest.mark.parametrize(("target", "is_flagged"), [("lab1", False), ("vm", True)])
def test_a_full_machine_is_the_clients_limit_only_if_its_own_cpus_are_unknown(
    make_lab, monkeypatch, target, is_flagged
):
    stack, workload = {"target": target, "client": "local"}, {"start": "x", "suite": "database"}
    entry, __, lab = run(make_lab, Hosts(monkeypatch, {"lab1": 97}), stack, workload)
    assert [flag["flag"] for flag in entry["flags"]] == ["client_saturated"] * is_flagged
    assert ("per_cpu=0" in lab.scripts[0].text) != is_flagged


@pytest.mark.parametrize(("steal_pct", "flags"), [(2, []), (9, ["steal"])])
def test_steal_during_a_trial_flags_it(make_lab, monkeypatch, steal_pct, flags):
    entry, values, __ = run(make_lab, Hosts(monkeypatch, steal_pct=steal_pct), {})
    assert ([flag["flag"] for flag in entry["flags"]], values["host_steal_mean"]) == (flags, pytest.approx(steal_pct))


def test_a_sampler_that_wrote_rubbish_costs_no_trial(make_lab):
    lab = make_lab(monitor=True)
    rubbish = {"monitor-host.out": b"proc 1001.0 \xff busy=x\nabout 1.0 cpus many\n"}
    lab.drive(lambda host, commands, reply: reply.files.update(rubbish))
    assert [(entry["status"], len(entry["metrics"])) for entry in lab.journal] == [("ok", 1)]


@pytest.mark.parametrize(("settings", "better"), [({}, "lower"), ({"baseline": {"client": "local"}}, "none")])
def test_a_client_that_moves_to_another_machine_saves_nothing(make_lab, monkeypatch, settings, better):
    monkeypatch.setattr(Work, "per_operation", lambda *__: 1)
    lab = make_lab({"client": ["local", "gen"]}, {"start": "x"}, monitor=True, **settings)
    lab.drive(Hosts(monkeypatch).answer(lab))
    costs = [one for entry in lab.journal for one in entry["metrics"] if one["metric"] == "host_cpu_time_per_op"]
    assert [one["better"] for one in costs] == [better] * 2
