import http.server
import os
import shutil
import socket
import subprocess
import threading
from pathlib import Path

import pytest


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        body = self.server.files.get(self.path)
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + self.server.withheld.get(self.path, 0)))
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def log_message(self, *__):
        pass


@pytest.fixture
def server(monkeypatch):
    """Serves `files` on loopback, which is all that a test can then reach. `withheld` bytes are only promised."""
    resolve = socket.getaddrinfo

    def only_loopback(host, *arguments, **options):
        assert host == "127.0.0.1", f"A test asked for {host}."
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    monkeypatch.setenv("no_proxy", "*")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.files, served.withheld, served.requests = {}, {}, []
        served.url = f"http://127.0.0.1:{served.server_port}"
        threading.Thread(target=served.serve_forever, args=(0.01,)).start()
        yield served
        served.shutdown()


@pytest.fixture(scope="session")
def validators():
    """Debian's ignition and cloud-init, unpacked. Installed, they would take over this machine's boot."""
    root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "layercost" / "validators"
    if root.exists():
        return root
    if not shutil.which("apt-get"):
        pytest.skip("The vendors' validators come from Debian's packages.")
    partial = root.with_name(f"validators.{os.getpid()}")
    partial.mkdir(parents=True)
    try:
        subprocess.run(["apt-get", "download", "cloud-init", "ignition"], cwd=partial, check=True)
        for package in list(partial.glob("*.deb")):
            subprocess.run(["dpkg-deb", "--extract", package, partial / "root"], check=True)
        (partial / "root").rename(root)
    finally:
        shutil.rmtree(partial)
    return root
