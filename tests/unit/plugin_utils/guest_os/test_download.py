"""What a download must keep to, whatever the defaults of Ansible's open_url are."""

import gzip
import socket

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.guest_os import download


def fetch(url):
    return b"".join(download.chunks(url))


def test_a_redirect_is_followed_and_no_password_is_sent(server, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login me password secret\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    server.redirects["/old"] = f"{server.url}/new"
    server.files["/new"] = b"disk"
    assert fetch(f"{server.url}/old") == b"disk"
    sent = [(headers["Authorization"], headers["User-Agent"]) for headers in server.request_headers]
    assert sent == [(None, "layercost.lab")] * 2


def test_a_file_that_is_served_as_gzip_stays_packed(server):
    server.files["/disk.gz"] = gzip.compress(b"disk")
    server.response_headers["Content-Encoding"] = "gzip"
    assert fetch(f"{server.url}/disk.gz") == server.files["/disk.gz"]


def test_the_proxy_of_the_environment_is_used(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", server.url)
    server.files["http://mirror.invalid/disk"] = b"disk"
    assert fetch("http://mirror.invalid/disk") == b"disk"


@pytest.mark.usefixtures("server")
def test_a_server_that_never_answers_times_out(monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.raises(LabError, match="timed out"):
        fetch(f"http://127.0.0.1:{listener.getsockname()[1]}/disk")
