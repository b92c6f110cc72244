"""The scripts that reset a host and that tell our domains from others, under the real BusyBox."""

import os
import subprocess

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.engine import shell as shell_files
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.libvirt.driver import TRIAL
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import REMOVE, call, compose, read_reply

# As `virsh --quiet list --all --title --managed-save` prints it.
LISTING = """\
 1   layercost-a        running    layercost.lab guest
 2   layercost-ab       paused     layercost.lab guest   
 3   layercost-theirs   running    not a layercost.lab guest
 4   db                 running
 5   copy               running    layercost.lab guest
 -   layercost-c        saved      layercost.lab guest
 -   layercost-d        shut off   layercost.lab guest
"""  # noqa: W291
VIRSH = """#!/bin/sh
shift 3
case $1 in
list) cat "${0%/*}/listing" ;;
dominfo) echo "Max memory:     $(cat "${0%/*}/kib") KiB" ;;
dumpxml) [ "$2" != layercost-d ] || echo "<memnode cellid='0'/>" ;;
*) echo "$1 $2" >>"${0%/*}/calls" ;;
esac
"""


@pytest.fixture
def shell(tmp_path):
    for name, text in {"virsh": VIRSH, "listing": LISTING, "kib": "1024", "calls": ""}.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "virsh").chmod(0o755)

    def run(*words, before="", **variables):
        variables |= {"uri": "u", "title": "layercost.lab guest"}
        text = compose([REMOVE, shell_files.RESET, TRIAL], variables, [before, call(*words)])
        text = text.replace("/proc/sys/vm/drop_caches", str(tmp_path / "dropped"))
        options = {"capture_output": True, "text": True, "env": {"PATH": f"{tmp_path}:{os.environ['PATH']}"}}
        result = subprocess.run(["/bin/busybox", "sh", "-s"], input=text, check=False, **options)
        return read_reply(result.stdout, result.stderr), (tmp_path / "calls").read_text().splitlines()

    return run


@pytest.mark.parametrize(
    ("wanted", "paused", "calls"),
    [
        ("layercost-a", "layercost-a layercost-ab", []),
        ("layercost-ab", "layercost-a layercost-ab", ["suspend layercost-a", "resume layercost-ab"]),
        ("layercost-c", "layercost-ab", ["managedsave layercost-a", "start layercost-c"]),
        ("", "", ["managedsave layercost-a", "managedsave layercost-ab"]),
    ],
)
def test_only_our_guests_are_arranged(shell, wanted, paused, calls):
    reply, made = shell("run_only_guests", wanted, paused)
    assert (reply.errors, made) == ([], calls)


@pytest.mark.parametrize(
    ("domain", "consent", "others", "is_dropped"),
    [
        ("layercost-d", "yes", 1, True),
        ("layercost-d", "if_alone", 0, True),
        ("layercost-d", "if_alone", 1, False),
        ("layercost-d", "no", 0, False),
        ("layercost-c", "yes", 0, False),
    ],
)
def test_the_cache_is_dropped_only_for_a_guest_with_numa_nodes_and_with_consent(
    shell, tmp_path, domain, consent, others, is_dropped
):
    stand_ins = f"count_other_workloads() {{ echo {others}; }}; sync() {{ :; }}"
    reply, __ = shell("prepare_start", domain, before=stand_ins, may_drop_caches=consent, pool=str(tmp_path))
    assert (reply.errors, (tmp_path / "dropped").exists()) == ([], is_dropped)


def test_a_foreign_domain_is_never_started(shell):
    reply, made = shell("run_only_guests", "layercost-a layercost-theirs", "layercost-ab")
    assert (made, "does not exist" in reply.errors[0]) == ([], True)


@pytest.mark.parametrize(("name", "is_new"), [("ab", False), ("c", True), ("d", True)])
def test_a_guest_that_was_saved_or_off_is_reported_as_started(shell, name, is_new):
    assert (f"started.layercost-{name}" in shell("run_only_guests", f"layercost-{name}", "")[0].facts) == is_new


def test_a_guest_that_does_not_fit_is_not_started(shell, tmp_path):
    (tmp_path / "kib").write_text(str(1 << 40))
    reply, made = shell("run_only_guests", "layercost-a layercost-d", "layercost-ab")
    assert (made, "Too little memory" in reply.errors[0]) == (["managedsave layercost-ab"], True)


@pytest.mark.parametrize(
    ("wanted", "errors"),
    [
        ("layercost-a", []),
        ("", ["The guest layercost-a ran beside the trial."]),
        ("layercost-a layercost-d", ["The guest layercost-d did not run to the end of the trial."]),
    ],
)
def test_the_check_after_a_trial(shell, wanted, errors):
    assert shell("check_guests", wanted)[0].errors == errors


def test_emptying_keeps_the_mark_and_follows_no_link(shell, tmp_path):
    work, other = tmp_path / "work", tmp_path / "other"
    for path in (work / ".layercost-storage", work / ".hidden", work / "a b/$(c)", work / "..d", other / "kept"):
        path.parent.mkdir(exist_ok=True, parents=True)
        path.touch()
    (work / "link").symlink_to(other)
    (tmp_path / "linked").symlink_to(other)
    assert shell("empty_lab_dir", work)[0].errors == []
    assert [path.name for path in work.iterdir()] == [".layercost-storage"]
    assert "symbolic link" in shell("empty_lab_dir", tmp_path / "linked")[0].errors[0]
    assert (other / "kept").exists()
