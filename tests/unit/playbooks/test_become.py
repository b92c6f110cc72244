from pathlib import Path

import yaml

PLAYBOOKS = Path(__file__).parents[3] / "playbooks"


def test_every_play_can_become_root_with_sudo_rs():
    """Also a play with `become: false` needs the method, since a role's task may become root by itself."""
    entries = [entry for path in PLAYBOOKS.rglob("*.yml") for entry in yaml.safe_load(path.read_text())]
    plays = [entry for entry in entries if "hosts" in entry]
    method = "{{ lookup('layercost.lab.become_method') }}"
    assert plays
    assert [play["name"] for play in plays if play.get("become_method") != method] == []


def without_root_on_the_controller(tasks, inherited):
    """Yield each task that is delegated to localhost with `become: false`, with the keywords of its blocks."""
    for task in tasks:
        whole = inherited | task | {"vars": inherited.get("vars", {}) | task.get("vars", {})}
        nested = [inner for part in ("block", "rescue", "always") for inner in task.get(part, [])]
        if nested:
            yield from without_root_on_the_controller(nested, whole)
        elif (whole.get("delegate_to"), whole.get("become")) == ("localhost", False):
            yield whole


def test_the_inventorys_ansible_become_does_not_make_root_of_the_controllers_user():
    """That variable overrules the keyword. The collection's own actions run inside Ansible, and ignore both."""
    tasks = [
        task for path in PLAYBOOKS.parent.glob("roles/*/tasks/**/*.yml") for task in yaml.safe_load(path.read_text())
    ]
    found = without_root_on_the_controller(tasks, {})
    of_modules = [task for task in found if not any(key.startswith("layercost.") for key in task)]
    assert of_modules
    assert [task["name"] for task in of_modules if task["vars"].get("ansible_become") is not False] == []
