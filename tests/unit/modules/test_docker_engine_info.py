import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common.host import HostError
from ansible_collections.layercost.lab.plugins.modules import docker_engine_info
from ansible_collections.layercost.lab.plugins.modules.docker_engine_info import client_kind, engine_kind


@pytest.fixture
def serve(request):
    """Gives the address of a server on loopback that answers every request alike."""

    def start(body, status=200):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(status)
                self.end_headers()
                self.wfile.write(body.encode())

        server = HTTPServer(("127.0.0.1", 0), Handler)
        request.addfinalizer(server.server_close)
        request.addfinalizer(server.shutdown)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        return f"tcp://127.0.0.1:{server.server_port}"

    return start


@pytest.mark.parametrize(("component", "kind"), [("Engine", "docker"), ("Podman Engine", "podman")])
def test_engine_is_known_by_its_components(serve, component, kind):
    assert engine_kind(serve(json.dumps({"Version": "1", "Components": [{"Name": component}]}))) == kind


@pytest.mark.parametrize(("body", "status"), [("<html>", 200), ("[]", 200), ('{"message": "denied"}', 403)])
def test_other_answer_is_an_error(serve, body, status):
    with pytest.raises(HostError, match=r"tcp://127\.0\.0\.1"):
        engine_kind(serve(body, status))


def test_the_role_refuses_the_snap(serve, ansible, tmp_path):
    engine = serve(json.dumps({"Version": "28", "DockerRootDir": "/var/snap/docker/common/var-lib-docker"}))
    play = {"hosts": "localhost", "gather_facts": False, "roles": ["layercost.lab.docker_engine"]}
    (tmp_path / "play.json").write_text(json.dumps([play]))
    status, output = ansible("--check", "-e", f"docker_engine_host={engine}", "play.json")
    assert (status, "Docker is the snap" in output) == (2, True), output


def test_missing_or_dead_socket_is_no_engine(tmp_path):
    assert engine_kind(f"unix://{tmp_path}/s") == "none"
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(f"{tmp_path}/s")
    assert engine_kind(f"unix://{tmp_path}/s") == "none"


@pytest.mark.parametrize("docker_host", ["", "/run/x.sock", "unix://x.sock", "ssh://localhost", "tcp://localhost:x"])
def test_bad_docker_host_is_refused(docker_host):
    with pytest.raises(HostError, match="must have the form"):
        engine_kind(docker_host)


@pytest.mark.parametrize(
    ("target", "content", "kind"),
    [
        ("real", b"\x7fELF podman", "docker"),
        ("wrapper", b'#!/bin/sh\nexec /opt/docker "$@"', "docker"),
        ("wrapper", b'#!/bin/sh\nexec /usr/bin/podman "$@"', "podman"),
        ("podman", b"\x7fELF", "podman"),
    ],
)
def test_client(tmp_path, monkeypatch, target, content, kind):
    (tmp_path / target).write_bytes(content)
    (tmp_path / "docker").symlink_to(target)
    monkeypatch.setattr(docker_engine_info, "find_program", lambda name: str(tmp_path / name))
    assert client_kind() == kind
