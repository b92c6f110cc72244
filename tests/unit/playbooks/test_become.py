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
