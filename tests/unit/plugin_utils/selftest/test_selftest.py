import pytest
import yaml
from ansible_collections.layercost.lab.plugins.plugin_utils.selftest.choice import guest_name, guest_variables
from ansible_collections.layercost.lab.plugins.plugin_utils.selftest.report import HostTest, render, verdicts
from ansible_collections.layercost.lab.tests.unit.plugin_utils.guest_os.guests import PRIVATE_KEY
from ansible_collections.layercost.lab.tests.unit.plugin_utils.plan.labs import inventory, refusal

STEPS = ["make", "second_run", "remove"]
DONE = {"began": 10, "ended": 12.5}
# ssh's connection fails at once, and goes nowhere.
SILENT = {"ansible_ssh_common_args": "-o ProxyCommand=false"}


def lab(kind="kvm", host=None, **guests):
    guests = {name: {"guest_host": "lab1", "guest_os": "alpine"} | more for name, more in guests.items()}
    found = inventory(yaml.safe_dump({f"lab_{kind}": {"hosts": {"lab1": host}}, "lab_guests": {"hosts": guests}}))
    return found.hosts["lab1"], found


def test_the_guest_takes_no_address_of_the_inventorys():
    small = {"host_kvm_subnet": "10.9.0.0/29"}
    crowded = lab(host=small, a={}, b={}, c={}, d={})
    taken = {host.address for host in crowded[1].hosts.values()}
    assert {guest_variables(*crowded, "", "", {})["guest_address"]} == {f"10.9.0.{n}" for n in range(2, 7)} - taken
    assert "the guest a has" in refusal(guest_variables, *crowded, "", crowded[1].hosts["a"].address, {})
    assert "leave no address" in refusal(guest_variables, *lab(host=small, a={}, b={}, c={}, d={}, e={}), "", "", {})


def test_a_bridge_needs_an_address():
    bridged = lab(host={"host_kvm_network": "bridge", "host_kvm_bridge": "br0"}, a={"guest_address": "192.0.2.5/24"})
    assert "Set selftest_address" in refusal(guest_variables, *bridged, "", "", {})
    assert guest_variables(*bridged, "debian", "192.0.2.6/24", {})["guest_address"] == "192.0.2.6/24"


@pytest.mark.parametrize(("kind", "system"), [("kvm", "alpine"), ("xen", "alpine"), ("hyperv", "fedora_coreos")])
def test_the_system_suits_the_hypervisor(kind, system):
    variables = guest_variables(*lab(kind, a={}), "", "", {"guest_memory": "1g"})
    assert [variables[f"guest_{key}"] for key in ("os", "hypervisor", "memory")] == [system, kind, "1g"]


def test_what_would_harm_or_be_ignored_is_refused():
    assert "would remove a guest of that name" in refusal(guest_name, *lab(**{"selftest-lab1": {}}))
    assert "mean 'guest_memory'" in refusal(guest_variables, *lab(a={}), "", "", {"guest_memroy": "1g"})
    assert "The test sets it" in refusal(guest_variables, *lab(a={}), "", "", {"guest_host": "lab2"})


def test_only_a_whole_life_passes():
    whole = dict.fromkeys(STEPS, DONE)
    tests = [
        HostTest("whole", "a", whole),
        HostTest("short", "b", {"make": DONE}),
        HostTest("lost", "c", whole | {"make": {"began": 1}}),
        HostTest("windows", "a", {}, skipped="no answer", is_unreachable=True),
        HostTest("down", "d", {}, skipped="no answer", is_unreachable=True),
        HostTest("xen", "e", {}, skipped="not booted"),
    ]
    assert list(verdicts(tests, STEPS).values()) == ["passed", "failed", "failed", "skipped", "failed", "skipped"]
    assert "Ansible lost its connection" in render(tests, STEPS, {}, [])


def test_the_report_has_the_cause_and_no_secret():
    message = f"no boot as hunter2 at https://me:pw@example.org\n{PRIVATE_KEY}{'QUJD' * 30} {'ab' * 64} \x1b[2J"
    result = {"msg": "One or more items failed", "results": [{"msg": "fine"}, {"failed": True, "msg": message}]}
    steps = {
        "make": DONE | {"failure": {"task": "Start", "result": result}},
        "remove": DONE | {"failure": {"task": "Draw", "is_hidden": True, "result": {"msg": "the key"}}},
    }
    test = HostTest("lab1", "lab1", steps, {"kernel": "6.1", "console": "login: hunter2"})
    text = render([test], STEPS, {"ansible-core": "2.19"}, ["hunter2", ""])
    wanted = ["| make | FAILED | 2.5 |", "| second run | not run |", "Task: Start\n    no boot as ***", "ab" * 64]
    assert [part for part in [*wanted, "- Kernel: 6.1", "- ansible-core: 2.19", "login: ***"] if part not in text] == []
    secret = ["hunter2", "me:pw", PRIVATE_KEY.splitlines()[1], "QUJD", "\x1b", "the key", "fine"]
    assert [part for part in secret if part in text] == []


@pytest.fixture
def selftest(ansible, tmp_path):
    def run(groups, *arguments):
        (tmp_path / "hosts.yml").write_text(yaml.safe_dump({name: {"hosts": hosts} for name, hosts in groups.items()}))
        status, output = ansible("-i", "hosts.yml", *arguments, "layercost.lab.selftest")
        report = tmp_path / "selftest.md"
        assert status != 0, output
        return " ".join(output.split()), report.read_text() if report.exists() else None

    return run


def test_hosts_that_cannot_be_tested_are_reported(selftest):
    local = {"ansible_connection": "local", "ansible_become": False, "layercost_machine": "here"}
    output, report = selftest(
        {
            "lab_kvm": {"down": SILENT, "typo": local | {"selftest_os": "hunter2", "lab_password": "hunter2"}},
            "lab_xen": {"plain": local},
        }
    )
    assert "The selftest failed on down, typo" in output
    assert "## down: failed\n\nIt does not answer" in report
    assert "## plain: skipped\n\nIt has not booted Xen" in report
    assert "unknown guest system '***'" in report
    assert "| provision host | not run |" in report


@pytest.mark.parametrize(
    ("group", "arguments", "cause"),
    [
        ("lab_metal", [], "This inventory has none"),
        ("lab_kvm", ["-e", "selftest_hosts=lab1,lab2"], "This inventory has lab1"),
        ("lab_kvm", ["--limit", "lab1"], "use selftest_hosts for --limit"),
        ("lab_kvm", ["--check"], "Leave out --check"),
    ],
)
def test_a_run_that_would_test_nothing_is_refused(selftest, group, arguments, cause):
    output, report = selftest({group: {"lab1": SILENT}}, *arguments)
    assert (cause in output, report) == (True, None)
