import hashlib
import http.server
import threading

import pytest
from ansible_collections.layercost.lab.plugins.module_utils._rootfs.toolbox_parts import Download, fetch


@pytest.fixture
def mirror(monkeypatch):
    """A server that redirects /old to /new, and notes the login of each request."""
    logins = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            logins.append(self.headers["Authorization"])
            self.send_response(302 if self.path == "/old" else 200)
            self.send_header("Location", "/new")
            self.end_headers()

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", logins
        server.shutdown()


def test_a_mirrors_password_does_not_follow_a_redirect(mirror, tmp_path, monkeypatch):
    url, logins = mirror
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login me password secret\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    fetch(Download(hashlib.sha256(b"").hexdigest(), "own", "old", None), {"own": url}, tmp_path / "file")
    assert logins == ["Basic bWU6c2VjcmV0", None]
