"""The BusyBox stand-in must refuse what it cannot apply, or a config would pass the guest scenario untried."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

PROGRAM = Path(__file__).parents[2] / "molecule/stand_ins/busybox/nocloud.jq"


def translate(config):
    jq = shutil.which("jq") or pytest.skip("needs jq")
    command = [jq, "-nr", "--arg", "user_data", f"#cloud-config\n{json.dumps(config)}", "--arg", "network", ""]
    return subprocess.run([*command, "-f", PROGRAM], capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"packages": ["docker"]}, "unknown key in user-data: packages"),
        ({"users": [{"name": "a", "sudo": "ALL"}]}, "unknown key in users: sudo"),
        ({"write_files": [{"path": "/a", "encoding": "b64"}]}, "unknown key in write_files: encoding"),
        ({"ntp": {"enabled": True}}, "no time server"),
    ],
)
def test_unknown_setting_is_an_error(config, cause):
    result = translate(config)
    assert result.returncode != 0
    assert cause in result.stderr


def test_text_stays_text(tmp_path):
    text = "it's $(false) `false` %s \\n\n"
    files = [{"path": str(tmp_path / "a b/file"), "content": text, "defer": True}]
    script = translate({"write_files": files, "runcmd": [["touch", "$x y"]]}).stdout
    subprocess.run(["sh", "-ec", f"{script}\nsh -e final"], cwd=tmp_path, check=True)
    assert (tmp_path / "a b/file").read_text() == text
    assert (tmp_path / "$x y").exists()
