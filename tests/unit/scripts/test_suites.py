"""Each suite names its group, and `make test` leaves out no role for hosts or guests."""

from pathlib import Path

import pytest
from ansible_collections.layercost.lab.scripts.testing.suites import (
    SuiteError,
    by_group,
    find_suites,
    roles_left_out_of_ci,
    select_groups,
)

CHECKOUT = Path(__file__).parents[3]


class TestThisCheckout:
    def test_every_scenario_has_a_group(self):
        scenarios = {path.parent.name for path in CHECKOUT.glob("molecule/*/molecule.yml")} - {"default"}
        assert {suite.name for suite in find_suites(CHECKOUT) if suite.is_scenario} == scenarios

    def test_every_file_of_tests_outside_the_unit_tests_has_a_group(self):
        files = set(CHECKOUT.glob("tests/**/test_*.py")) - set(CHECKOUT.glob("tests/unit/**/test_*.py"))
        assert {CHECKOUT / suite.name for suite in find_suites(CHECKOUT) if not suite.is_scenario} == files

    def test_make_test_converges_every_role_for_hosts_and_guests(self):
        assert roles_left_out_of_ci(CHECKOUT) == [], "molecule/README.md says how to add a role to `make test`."

    def test_a_suite_has_tests_marked_quick_if_and_only_if_it_says_so(self):
        marked = set()
        for path in CHECKOUT.glob("molecule/*/tests/test_*.py"):
            if "pytest.mark.quick" in path.read_text():
                marked.add(path.parents[1].name)
        assert marked == {suite.name for suite in find_suites(CHECKOUT) if suite.has_quick_tests}

    def test_the_docs_list_every_group(self):
        text = (CHECKOUT / "CONTRIBUTING.md").read_text()
        assert [group for group in by_group(find_suites(CHECKOUT)) if f"| `{group}` |" not in text] == []


def test_a_role_is_left_out_unless_a_scenario_of_make_test_has_its_name_or_converges_it(checkout):
    for role in ("guest", "guest_new", "host_slow", "host_quick", "host_named", "host_only_in_the_lab", "report"):
        checkout.write(f"roles/{role}/README.md", "")
    checkout.add_scenario("guest", 'group = "ci"\nalso_converges = ["host_named"]')
    checkout.add_scenario("host_quick", 'group = "one"\nhas_quick_tests = true')
    checkout.add_scenario("host_slow", 'group = "one"\nalso_converges = ["host_only_in_the_lab"]')
    assert roles_left_out_of_ci(checkout.path) == ["guest_new", "host_only_in_the_lab", "host_slow"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("", "names no group"),
        ("group = one", "is not valid TOML"),
        ('group = ["one"]', "group must be a str"),
        ('group = "one"\nquick = true', "has the unknown key quick"),
    ],
)
def test_wrong_settings_are_refused(checkout, settings, cause):
    checkout.add_scenario("first", settings)
    with pytest.raises(SuiteError, match=cause):
        find_suites(checkout.path)


def test_a_scenario_without_settings_is_refused(checkout):
    checkout.write("molecule/new/molecule.yml", "{}")
    with pytest.raises(SuiteError, match=r"new/suite\.toml is missing"):
        find_suites(checkout.path)


def test_groups_are_selected_by_name_and_no_name_selects_all(checkout):
    checkout.add_scenario("first", 'group = "two"')
    checkout.add_scenario("second", 'group = "one"')
    checkout.write("tests/lab/suite.toml", 'group = "two"')
    checkout.write("tests/lab/test_page.py", "")

    def names(*groups):
        return [suite.name for suite in select_groups(find_suites(checkout.path), list(groups))]

    assert names("two") == names("two", "two") == ["tests/lab/test_page.py", "first"]
    assert names() == ["second", "tests/lab/test_page.py", "first"]
