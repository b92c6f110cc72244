import json
import re


def test_only_a_play_that_shows_a_task_is_announced(ansible, tmp_path, monkeypatch):
    monkeypatch.setenv("ANSIBLE_STDOUT_CALLBACK", "layercost.lab.brief")
    tasks = {"Quiet": {"debug": {}}, "Changing": {"debug": {}, "changed_when": True}, "Failing": {"fail": {}}}
    plays = [{"name": name, "hosts": "localhost", "gather_facts": False, "tasks": [one]} for name, one in tasks.items()]
    (tmp_path / "play.json").write_text(json.dumps([{"name": "Empty", "hosts": "none"}, *plays]))
    __, output = ansible("play.json")
    assert re.findall(r"^(?:PLAY|TASK) \[(\w+)\]", output, re.MULTILINE) == ["Changing", "debug", "Failing", "fail"]
