"""Every plugin, role and playbook is either listed in docs/public-api.md or marked as internal."""

import ast
import json
import re
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs/public-api.md"
MARK = "(Internal) "
# By a plugin's folder: the heading that lists the public ones, and the type that ansible-doc knows it by.
PLUGIN_TYPES = {
    "modules": ("Modules", "module"),
    "filter": ("Filters", "filter"),
    "inventory": ("Inventory plugins", "inventory"),
    "lookup": ("Lookups", "lookup"),
    "become": ("Become plugins", "become"),
    "callback": ("Callback plugins", "callback"),
}


def listed_under(heading):
    """The names in the first column of the page's table under a heading. There are none if it lacks the heading."""
    section = PAGE.read_text().partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return set(re.findall(r"^\| \[`([^`]+)`\]", section, re.MULTILINE))


def plugins_in(folder):
    return {path.stem: path for path in (ROOT / "plugins" / folder).glob("*.py")}


def documentation_of(path):
    for node in ast.parse(path.read_text()).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "DOCUMENTATION":
            return yaml.safe_load(node.value.value)
    pytest.fail(f"{path} has no DOCUMENTATION.")


def assert_public_or_internal(existing, public, internal):
    assert existing
    assert not public - existing, "These are listed, but do not exist."
    assert not public & internal, "These are listed, and also marked as internal."
    assert not existing - public - internal, f"List these in {PAGE.name}, or mark them as internal."


def test_every_folder_of_plugins_is_checked():
    folders = {path.relative_to(ROOT / "plugins").parts[0] for path in ROOT.glob("plugins/*/**/*.py")}
    assert folders == {*PLUGIN_TYPES, "action", "doc_fragments", "module_utils", "plugin_utils"}


@pytest.mark.parametrize("folder", PLUGIN_TYPES)
def test_a_plugin_is_public_or_internal(folder):
    marked, with_note = set(), set()
    for name, path in plugins_in(folder).items():
        documentation = documentation_of(path)
        if documentation["short_description"].startswith(MARK):
            marked.add(name)
        if "layercost.lab.internal" in documentation.get("extends_documentation_fragment", []):
            with_note.add(name)
    assert marked == with_note, "An internal plugin has both the mark and the doc fragment."
    heading, __ = PLUGIN_TYPES[folder]
    assert_public_or_internal(set(plugins_in(folder)), listed_under(heading), marked)


@pytest.mark.parametrize("folder", PLUGIN_TYPES)
def test_ansible_doc_lists_the_mark(folder, ansible):
    heading, plugin_type = PLUGIN_TYPES[folder]
    status, output = ansible("--list", "--json", "--type", plugin_type, "layercost.lab", command="ansible-doc")
    assert status == 0, output
    descriptions, __ = json.JSONDecoder().raw_decode(output, output.index("{"))
    marked = {name.removeprefix("layercost.lab.") for name, text in descriptions.items() if text.startswith(MARK)}
    assert marked == set(plugins_in(folder)) - listed_under(heading)


def test_a_role_is_public_or_internal():
    """An internal role has the mark at the start of the short description of its entry point `main`."""
    roles, marked = set(), set()
    for tasks in ROOT.glob("roles/*/tasks"):
        role = tasks.parent
        roles.add(role.name)
        specs = yaml.safe_load((role / "meta/argument_specs.yml").read_text())["argument_specs"]
        if specs["main"]["short_description"].startswith(MARK):
            marked.add(role.name)
    assert_public_or_internal(roles, listed_under("Roles"), marked)


def test_a_playbook_is_public_or_internal():
    """An internal playbook outside parts/ has the mark at the start of its first comment."""
    playbooks, marked = set(), set()
    for path in ROOT.glob("playbooks/*.yml"):
        playbooks.add(path.stem)
        if path.read_text().removeprefix("---\n").startswith(f"# {MARK}"):
            marked.add(path.stem)
    assert_public_or_internal(playbooks, listed_under("Playbooks"), marked)


def test_every_action_has_a_module_that_documents_it():
    modules = plugins_in("modules")
    for name in plugins_in("action"):
        assert name in modules
        assert documentation_of(modules[name])["module"] == name


def test_the_listed_make_targets_exist():
    targets = re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert listed_under("Make targets")
    assert listed_under("Make targets") <= {f"make {target}" for target in targets}


def test_every_link_leads_to_a_page_and_its_heading():
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", PAGE.read_text()):
        page = PAGE.parent / (file or PAGE.name)
        assert page.is_file()
        if anchor:
            headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], page
