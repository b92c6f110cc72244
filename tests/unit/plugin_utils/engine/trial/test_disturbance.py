"""Whose CPU time counts as a disturbance."""

import subprocess

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.engine import shell
from ansible_collections.layercost.lab.plugins.plugin_utils.engine.trial.disturbance import Reading, foreign_ticks
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import compose, read_reply

# The step's shell is 3. Each process is "pid,parent,state,start,ticks,name".
LOGIN = "1,0,S,1,10,init 2,1,S,2,10,sshd 3,2,S,3,10,busybox"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("9,1,R,9,100,backup", "9,1,R,9,150,backup", {"backup": 50}),
        ("", "9,1,R,9,30,make 10,9,R,10,20,cc1", {"make": 30, "cc1": 20}),
        # A pid that has been used again.
        ("9,1,R,9,100,old", "9,1,R,77,5,new", {"new": 5}),
        # A child that had run for long ends, and its parent is credited with all of its time.
        ("8,1,S,8,0,cron 9,8,R,9,9000,job", "8,1,S,8,9002,cron", {"cron": 2}),
        ("9,1,R,9,100,dockerd", "9,1,R,9,150,dockerd", {}),
        # A trial's container, and someone else's.
        ("", "7,1,S,7,5,containerd-shim 8,7,S,8,1,busybox 9,8,R,9,90,netserver", {}),
        ("", "7,1,S,7,5,containerd-shim 9,7,R,9,90,postgres", {"postgres": 90}),
        ("", "9,1,Z,9,90,netserver", {}),
    ],
)
def test_foreign_time(before, after, expected):
    # The ended processes of the trial have passed their time to the shell and to init.
    later_login = "1,0,S,1,500,init 2,1,S,2,12,sshd 3,2,S,3,700,busybox"
    readings = Reading.parse(f"3 10.0 0 0 {LOGIN} {before}"), Reading.parse(f"3 11.0 0 0 {later_login} {after}")
    assert foreign_ticks(*readings, helpers=("docker", "containerd")) == expected


def test_a_real_busy_program_with_an_odd_name_is_found_and_the_trials_own_is_not(tmp_path):
    def copy(name):
        (tmp_path / name).symlink_to("/bin/dash")
        return tmp_path / name

    spin = "while :; do :; done"
    ticks = "until [ $(cut -d')' -f3 /proc/$foreign/stat | cut -d' ' -f13) -gt 30 ]; do usleep 50000; done"
    with subprocess.Popen([copy("a) b,@c"), "-c", spin]) as foreign:
        try:
            calls = ["say_cpu_times before", f"{copy('own-program')} -c '{spin}' &", ticks, "say_cpu_times after"]
            script = compose([shell.CPU_TIMES], {"foreign": foreign.pid}, [*calls, "kill $!"])
            done = subprocess.run(
                ["/bin/busybox", "sh", "-s"], input=script, capture_output=True, text=True, check=True
            )
        finally:
            foreign.kill()
    before, after = map(Reading.parse, read_reply(done.stdout, done.stderr).facts.values())
    found = foreign_ticks(before, after, helpers=())
    assert found["a__b__c"] > 0 and "own-program" not in found
    assert "own-program" in {process.name for process in after.processes.values()}
    assert after.busy_ticks > before.busy_ticks
