"""Rounds that run again, because they were disturbed, lost a trial, or were split by a resume."""

import itertools

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.report.build import build_report, read_results
from ansible_collections.layercost.lab.plugins.plugin_utils.report.render.terminal import terminal_text

BOTH = {"target": ["lab1", "vm"]}
QUIET = "3 11.0 100 0 9,1,R,9,10,backup"
BUSY = "3 11.0 200 0 9,1,R,9,90,backup"
STOLEN = "3 11.0 80 20 9,1,R,9,10,backup"


def readings(lab, after):
    """Return a tamper that gives each trial the reading that `after` returns for its number, counted from 0."""

    def tamper(host, commands, reply):
        if "say_cpu_times cpu_times.0.before" in lab.scripts[-1].text:
            reply.facts["cpu_times.0.before"] = "3 10.0 0 0 9,1,R,9,0,backup"
        if "say_cpu_times cpu_times.0.after" in lab.scripts[-1].text:
            reply.facts["cpu_times.0.after"] = after(len(lab.journal))

    return tamper


def tries(lab):
    """The round, the repeat and the number of trials of each try."""
    keys = ((entry["round"], entry["repeat"]) for entry in lab.journal)
    return [(*key, len(list(alike))) for key, alike in itertools.groupby(keys)]


def report_of(lab):
    report = build_report(*read_results(lab.run))
    return report, {flag["flag"]: flag["detail"] for flag in report.flags}


def failing(is_failure):
    def tamper(host, commands, reply):
        if host == "vm" and "measure" in commands and is_failure():
            reply.facts["measure.status"] = "1"

    return tamper


class TestDisturbed:
    @pytest.mark.parametrize(
        ("reading", "cause"),
        [
            (BUSY, "Other programs used 0.90 CPUs of lab1, backup the most."),
            (STOLEN, "lab1 lost 20% of its CPU time to what is beneath it."),
        ],
    )
    def test_the_whole_round_runs_again_and_the_raw_trial_stays(self, make_lab, reading, cause):
        lab = make_lab(BOTH, rounds=2, monitor=True)
        lab.drive(readings(lab, lambda number: reading if number == 0 else QUIET))
        assert tries(lab) == [(1, 0, 2), (1, 1, 2), (2, 0, 2)]
        first = lab.journal[0]
        assert first["disturbed"] == [cause] and f"  {cause} Repeating the round." in lab.shown
        assert len(list((lab.run.path / first["raw"]).glob("*/measure.out"))) == 2
        report, flags = report_of(lab)
        assert report.results.trials == {"planned": 4, "ok": 4, "failed": 0, "not_run": 0}
        assert "disturbed" not in flags and f"script: 1 for {first['stack']}" in terminal_text(
            report, lab.run.path, has_details=True
        )

    def test_on_a_machine_that_is_never_quiet_the_run_ends_and_says_so(self, make_lab):
        lab = make_lab(rounds=10, monitor=True)
        assert lab.drive(readings(lab, lambda number: BUSY))
        assert len(lab.journal) == 3 * 3 + 7
        assert "10 of its 10 rounds were disturbed" in report_of(lab)[1]["disturbed"]

    def test_repeats_begin_again_once_the_machine_has_been_quiet(self, make_lab):
        lab = make_lab(rounds=5, monitor=True)
        lab.drive(readings(lab, lambda number: QUIET if number in (9, 11) else BUSY))
        assert tries(lab)[-3:] == [(4, 0, 1), (5, 0, 1), (5, 1, 1)]

    @pytest.mark.parametrize(("flags", "expected"), [([], [["lab1 swapped."]] * 3), (["overcommitted"], [[]])])
    def test_swapping_disturbs_unless_it_is_what_is_measured(self, make_lab, flags, expected):
        lab = make_lab(monitor=True)
        with lab.run.editing() as manifest:
            manifest["flags"] = [{"flag": flag, "subject": "lab1", "detail": ""} for flag in flags]
        lab.drive(lambda host, commands, reply: reply.facts.update({"swap.before": "1", "swap.after": "2"}))
        assert [entry["disturbed"] for entry in lab.journal] == expected

    def test_a_guests_own_swapping_is_part_of_its_cost(self, make_lab):
        lab = make_lab({"target": "vm"}, monitor=True)
        lab.drive(
            lambda host, commands, reply: reply.facts.update(
                {"swap.before": "1", "swap.after": "2" if host == "vm" else "1"}
            )
        )
        (entry,) = lab.journal
        assert (entry["disturbed"], [flag["flag"] for flag in entry["flags"]]) == ([], ["swapped"])


class TestIncomplete:
    def test_a_round_that_lost_a_trial_runs_again_whole(self, make_lab):
        lab = make_lab(BOTH, rounds=3)
        failures = iter([True, True])
        lab.drive(failing(lambda: next(failures, False)))
        assert tries(lab) == [(1, 0, 2), (2, 0, 2), (3, 0, 2), (1, 1, 2)]
        report, flags = report_of(lab)
        assert report.complete and "retried" in flags and "incomplete_pairs" not in flags

    def test_a_round_that_keeps_failing_runs_twice_at_most(self, make_lab):
        lab = make_lab(BOTH, rounds=2)
        results = iter([False])
        lab.drive(failing(lambda: next(results, True)))
        assert tries(lab) == [(1, 0, 2), (2, 0, 2), (2, 1, 2)]
        assert [failure["round"] for failure in report_of(lab)[0].results.failures] == [2]

    def test_a_stack_that_only_fails_costs_the_others_one_round_at_each_resume(self, make_lab):
        lab = make_lab(BOTH, rounds=4)
        lab.drive(failing(lambda: True))
        lab.resume()
        lab.drive(failing(lambda: True))
        assert tries(lab)[4:] == [(1, 1, 2)]
        lab.resume()
        lab.drive()
        assert len(tries(lab)) == 9 and report_of(lab)[0].complete

    def test_a_round_that_a_resume_split_runs_again_whole(self, make_lab):
        lab = make_lab(BOTH, rounds=2)
        lab.drive()
        # As if the run had died in its last trial.
        lines = lab.run.journal.path.read_text().splitlines(keepends=True)
        lab.run.journal.path.write_text("".join(lines[:-1]))
        assert report_of(lab)[0].results.trials["not_run"] == 1
        lab.resume()
        lab.drive()
        assert tries(lab) == [(1, 0, 2), (2, 0, 1), (2, 1, 2)]
        report, flags = report_of(lab)
        assert report.complete and "split_round" not in flags
