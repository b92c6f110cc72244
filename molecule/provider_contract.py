"""What every provider must do. A scenario subclasses ProviderContract, and gives it the fixture `subject`."""

import json
import math
import shlex
import subprocess
from collections.abc import Callable
from dataclasses import dataclass

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.common.names import TOOLBOX_DIR
from ansible_collections.layercost.lab.plugins.plugin_utils.engine import leases
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.hosts import run_marks
from ansible_collections.layercost.lab.plugins.plugin_utils.guests.capacity import differences
from ansible_collections.layercost.lab.plugins.plugin_utils.model.plan import Host
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.inventory.hosts import Inventory
from ansible_collections.layercost.lab.plugins.plugin_utils.providers import provider_for, rpc_provider_for
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.driver import run_on_one_host
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import Script, read_reply
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.steps import Command, script_text

FOREIGN = "layercost-theirs"
CONTENTS = 'it\'s "quoted" $(and) `so` on'


def read_inventory(paths):
    """The lab's hosts, and each host's variables."""
    command = ["ansible-inventory", "--list", *(f"--inventory={path}" for path in paths)]
    listed = json.loads(subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True).stdout)
    variables = listed.pop("_meta")["hostvars"]
    groups = {name: group.get("hosts", []) for name, group in listed.items()} | {"all": list(variables)}
    return Inventory(groups, variables.get).hosts, variables


def shell_through(*login):
    """An `execute` for a Linux host. `login` takes a command line, as `ssh HOST` and `sh -c` do."""

    def execute(script):
        options = {"input": script.text, "capture_output": True, "text": True, "timeout": script.timeout}
        result = subprocess.run([*login, shlex.join(script.shell)], check=False, **options)
        return read_reply(result.stdout, result.stderr)

    return execute


def as_command(host, command, is_cleanup):
    """Return a Command as it is, and make one of a test's text such as `take_lease 60`."""
    if isinstance(command, Command):
        return command
    name, *arguments = shlex.split(command)
    return Command(host, name, arguments, is_cleanup=is_cleanup)


@dataclass
class Subject:
    """A host with two guests that the role `guest` made and that run, and a machine of its owner's named FOREIGN."""

    host: Host
    guests: list[Host]
    # Runs a Script on the host, and gives its Reply.
    execute: Callable
    # Given a running guest's domain: leave a mark on its data disk, and say whether one is there.
    mark: Callable[[str], None]
    is_marked: Callable[[str], bool]

    def __post_init__(self):
        self.provider = provider_for(self.host)
        self.one, self.other = (guest.guest.domain for guest in self.guests)

    def run(self, steps):
        return run_on_one_host(steps, self.execute)

    def in_trial(self, command):
        if rpc_provider := rpc_provider_for(self.host):
            return self.execute(rpc_provider.step([command], {}, 600).script)
        return self.execute(Script(script_text([], {}, [command]), 600))

    def states(self):
        states = self.run(self.provider.inspect()).states
        return states.get(self.one), states.get(self.other)


class ProviderContract:
    """In order: each test starts from what the one before left."""

    # A cloud says nothing of its machine, gives no data disk, and boots a guest that it has rebuilt.
    is_cloud = False

    def test_a_survey_gives_the_settings_that_were_asked_for(self, subject):
        state = subject.run(subject.provider.inspect([subject.one, subject.other, "layercost-absent"]))
        assert (state.unreachable_reason, state.foreign) == (None, [FOREIGN])
        assert bool(state.cpus) == bool(state.memory) != self.is_cloud
        assert set(state.cpus) <= set(state.online)
        assert set(state.details) == set(state.with_files) == {subject.one, subject.other}
        for guest in subject.guests:
            found = state.details[guest.guest.domain]
            assert {"accelerator", "cpus", "memory", "mac", "preallocation"} <= set(found.settings)
            assert ("disk_size" in found.settings) != self.is_cloud
            assert differences(guest.guest, found) == {}
            assert found.creation_hash and found.definition
            assert 256 << 20 <= found.settings["memory"] < (state.memory or math.inf)

    def test_a_lease_keeps_another_run_out_until_it_is_released(self, subject):
        first, second = (leases.LeaseOwner(run, run, f"elsewhere-{run}", "try") for run in ("first", "second"))

        def take(owner):
            subject.run(leases.take(subject.host, owner, leases.LeaseWaiter(0, print)))

        take(first)
        subject.run(leases.release(subject.host, second))
        with pytest.raises(LabError, match="leased to the run first"):
            take(second)
        subject.run(leases.release(subject.host, first))
        take(second)
        subject.run(leases.release(subject.host, second))

    def test_a_run_is_known_until_it_removes_its_mark(self, subject):
        if not rpc_provider_for(subject.host):
            # Marks lie with the toolboxes, which every host of a run has.
            toolboxes = f"{subject.host.state_dir}/{TOOLBOX_DIR}"
            subject.in_trial(Command(subject.host.name, "mkdir", ["-p", toolboxes])).checked()
        mark = run_marks.RunMark(CONTENTS, "elsewhere", 1)
        subject.run(run_marks.mark(subject.host, "key", mark))
        assert subject.run(run_marks.marks_on(subject.host)) == [mark]
        for __ in range(2):
            subject.run(run_marks.unmark(subject.host, "key"))
        assert subject.run(run_marks.marks_on(subject.host)) == []

    def test_a_guest_that_runs_beside_a_trial_fails_it(self, subject):
        subject.in_trial(subject.provider.run_only([subject.one, subject.other], [])).checked()
        assert subject.states() == ("running", "running")
        assert f"{subject.other} ran beside" in " ".join(subject.in_trial(subject.provider.check([subject.one])).errors)

    def test_a_trial_leaves_only_its_own_guests_running(self, subject):
        subject.in_trial(subject.provider.run_only([subject.one], [subject.other])).checked()
        # A hypervisor that cannot pause saves.
        assert subject.states() in (("running", "paused"), ("running", "saved"))
        subject.in_trial(subject.provider.check([subject.one])).checked()
        assert "did not run" in " ".join(subject.in_trial(subject.provider.check([subject.one, subject.other])).errors)

    def test_a_saved_guest_is_awaited_when_it_is_next_needed(self, subject):
        subject.in_trial(subject.provider.run_only([subject.other], [])).checked()
        assert subject.states() == ("saved", "running")
        reply = subject.in_trial(subject.provider.run_only([subject.one, subject.other], [])).checked()
        assert subject.states() == ("running", "running")
        assert [fact for fact in reply.facts if fact.startswith("started.")] == [f"started.{subject.one}"]

    def test_pausing_and_starting_change_something_only_once(self, subject):
        provider = subject.provider
        pauses = ["changed" in subject.run(provider.pause(subject.one)).facts for __ in range(2)]
        assert not subject.run(provider.console(subject.one))[0]
        starts = ["changed" in subject.run(provider.start(subject.one, [subject.other])).facts for __ in range(2)]
        assert subject.run(provider.console(subject.one))[0]
        assert pauses == starts == [True, False]

    def test_a_checkpoint_undoes_what_was_written_after_it(self, subject):
        provider = subject.provider
        subject.run(provider.take_checkpoint(subject.one, CONTENTS))
        assert subject.states()[0] == "running"
        subject.mark(subject.one)
        assert subject.is_marked(subject.one)

        subject.run(provider.restore_checkpoint(subject.one, "falloc"))
        assert subject.states() == ("running" if self.is_cloud else "off", "running")
        assert subject.run(provider.inspect([subject.one])).details[subject.one].contents == CONTENTS
        subject.run(provider.start(subject.one, [subject.other]))
        assert not subject.is_marked(subject.one)

    def test_a_guest_that_is_shut_down_keeps_its_disks(self, subject):
        subject.run(subject.provider.shut_down(subject.other, [subject.one]))
        assert subject.states() == ("running", "off")
        assert subject.other in subject.run(subject.provider.inspect()).with_files

    @pytest.mark.parametrize("domain", ["layercost-absent", FOREIGN])
    def test_only_our_own_guests_can_be_started(self, subject, domain):
        with pytest.raises(LabError, match="does not exist"):
            subject.run(subject.provider.start(domain, []))

    def test_removal_leaves_nothing_of_ours_and_all_of_the_owners(self, subject):
        for domain in (subject.one, subject.other, FOREIGN):
            subject.run(subject.provider.remove(domain))
        assert "changed" not in subject.run(subject.provider.remove(subject.one)).facts
        state = subject.run(subject.provider.inspect())
        assert (state.states, state.with_files, state.foreign) == ({}, [], [FOREIGN])
