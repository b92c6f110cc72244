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
        self.server.request_headers.append(self.headers)
        if self.path in self.server.redirects:
            self.send_response(302)
            self.send_header("Location", self.server.redirects[self.path])
            self.end_headers()
            return
        body = self.server.files.get(self.path)
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + self.server.withheld.get(self.path, 0)))
        for name, value in self.server.response_headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def log_message(self, *__):
        pass


@pytest.fixture
def server(monkeypatch):
    """An HTTP server on loopback, which is all that a test can then reach.

    By path, `files` holds the bodies, `redirects` the new locations, and `withheld` a number of bytes that
    Content-Length announces but the server never sends.
    """
    resolve = socket.getaddrinfo

    def only_loopback(host, *arguments, **options):
        assert host == "127.0.0.1", f"A test asked for {host}."
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    monkeypatch.setenv("no_proxy", "*")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.files = {}
        served.withheld = {}
        served.redirects = {}
        served.response_headers = {}
        served.requests = []
        served.request_headers = []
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
