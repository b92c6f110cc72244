import pytest


@pytest.fixture
def unreachable_hosts(tmp_path, monkeypatch):
    """Give Ansible an ssh that reaches no host. It makes the file `contacted` when it is called."""
    ssh = tmp_path / "ssh"
    ssh.write_text(f"#!/bin/sh\ntouch {tmp_path}/contacted\nexit 255\n")
    ssh.chmod(0o755)
    monkeypatch.setenv("ANSIBLE_SSH_EXECUTABLE", str(ssh))
