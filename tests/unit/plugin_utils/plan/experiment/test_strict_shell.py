"""The checks run in real shells: Debian's dash, which may lack pipefail, bash as sh, and BusyBox's."""

import os
import subprocess

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.experiment.strict_shell import (
    CHECKS,
    CHECKS_VARIABLE,
    with_checks,
)
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import library

SHELLS = pytest.mark.parametrize("shell", ["dash", "bash --posix", "busybox sh"])
FAILING = [
    "cd /nonexistent && make\necho finished",
    "cd /nonexistent && make; echo finished",
    "true && false && true # a comment\necho finished",
    "false &&\n  true\necho finished",
    "false && make >log 2>&1\necho finished",
    "false && cat <<END\ntext\nEND\necho finished",
    "cat /nonexistent <<END && true\ntext\nEND\necho finished",
    "for i in 1 2; do [ $i = 2 ] || false && true; done; echo finished",
    "if true; then false && true; fi; echo finished",
    "if false; then :; elif true; then false && true; else :; fi; echo finished",
    "case a in a) false && true;; esac; echo finished",
    "work() { false && true; echo step; }; work",
    "(false && true; echo step); echo finished",
    "[ -d / ] && ls /nonexistent && make; echo finished",
    "for f in $(ls /nonexistent); do gzip $f; done",
    'echo "size `stat /nonexistent`"',
    "export SIZE=$(stat /nonexistent); echo finished",
    "cat <<END\n$(stat /nonexistent)\nEND",
    "nosuchprogram | cat",
    "echo é | nosuchprogram 2>&1 | cat >log",
    "cat /nonexistent <<END | cat\ntext\nEND",
    "false & true & wait",
    "for i in 1 2; do (exit $((2 - i))) & done; wait; echo finished",
    "false & first=$!; true & wait $first $!",
    "(false & wait); echo finished",
    "nosuchprogram & sleep 0.2",
    "sh -c 'kill -KILL $$' & wait",
    "IFS=,; set -u; false & wait",
    "for i in 1 2; do [ $i = 2 ]; echo $i; done && echo finished",
    "(ls /nonexistent; echo step) && echo finished",
    "if true; then ls /nonexistent; echo step; fi && echo finished",
    "false & sleep 0.1; exit 0",
    "trap : EXIT; false & sleep 0.1",
    'set +e; true; set -e; echo "$(cat /nonexistent)"',
    "cat /nonexistent <<END 2>&1 | cat\ntext\nEND",
    "false <<'END' &\ntext\nEND\nwait",
]
PASSING = [
    "true && echo done",
    "[ -e /nonexistent ] && echo there\necho done",
    "test -e /nonexistent && echo there; command -v nosuchprogram && echo there; echo done",
    "echo a | grep -q b && echo there; ! true && echo there; echo done",
    "false && echo there || echo done",
    "cd /nonexistent && make || true; echo done",
    "if false && true; then echo there; fi; while false && true; do :; done; echo done",
    'if [ "$(false)" = x ]; then echo there; fi; echo done',
    "works() { false && true; }; works || echo done",
    "set +e; false && true; : $(false); false & wait; echo done",
    'echo "$(false || echo done)"',
    "echo $(yes done | head -n 1)",
    ": $((1 && 0)); echo 'a && b | c &' >log # d && e\necho done",
    "cat <<'END' >log\nfalse && $(false) | true &\nEND\necho done",
    "echo done >log extra | cat; cat log | cut -c -4 |\n  cat",
    "true & true & wait; echo done",
    "sleep 9 & kill $!; wait; echo done",
    "false & wait $! || true; wait; echo done",
    "sleep 0.1 & (true & wait); wait; echo done",
    "case a in a) true && echo done ;; b) true & ;; esac",
    "echo done; exit 0",
    'sh -c "exit 3" || echo "done $?" | cat',
    "set +e; sh -c 'exit 3'; echo done $(echo $?)",
    "{ [ -e /nonexistent ] || test -e /nonexistent; } && echo there; echo done",
    "echo a >f; grep -i -q b f && echo there; grep --quiet b f 2>/dev/null && echo there; echo done",
    "for i in 1 2; do [ $i = 2 ] && break; ! true; x=1; done && echo done",
    "cat >f <<END; cat f\ndone\nEND",
    "exec 3<>f; i=1; for j do :; done; echo done $(( ${i}0 + 1 ))",
    "trap 'echo done' EXIT",
    "eval 'for i do :; done'; echo done",
]


def run(shell, script, directory):
    environment = os.environ | {CHECKS_VARIABLE: library(CHECKS)}
    argv = [*shell.split(), "-e", "-c", script]
    return subprocess.run(argv, cwd=directory, env=environment, capture_output=True, text=True, check=False)


@SHELLS
@pytest.mark.parametrize("script", FAILING)
def test_a_failure_that_sh_passes_over_ends_the_script(shell, script, tmp_path):
    assert run(shell, script, tmp_path).returncode == 0
    checked = run(shell, with_checks(script), tmp_path)
    assert checked.returncode != 0
    assert "layercost: a " in checked.stderr


@SHELLS
@pytest.mark.parametrize("script", PASSING)
def test_a_script_that_works_does_the_same(shell, script, tmp_path):
    plain, checked = (run(shell, text, tmp_path) for text in (script, with_checks(script)))
    assert (checked.returncode, checked.stdout) == (0, plain.stdout)
    assert "done" in checked.stdout


@SHELLS
def test_the_last_status_stays_the_scripts(shell, tmp_path):
    assert run(shell, with_checks("[ -e /nonexistent ] && echo there"), tmp_path).returncode == 1


def test_errors_keep_their_line_numbers(tmp_path):
    assert ": 2: nosuchprogram" in run("dash", with_checks("true && true\nnosuchprogram"), tmp_path).stderr


def test_a_script_that_does_not_parse_is_refused_with_its_line():
    with pytest.raises(LabError, match="from line 2 on: 'if true; then'"):
        with_checks("true\nif true; then\n")
