import socketserver
import threading
from http.server import BaseHTTPRequestHandler

import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common import docker_api
from ansible_collections.layercost.lab.plugins.module_utils._common.host import HostError

ANSWERS = {"/version": (200, b'{"Version": "1"}'), "/list": (200, b"[]"), "/page": (200, b"<p>"), "/bug": (500, b"no")}


class Engine(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/dies":
            status, body = ANSWERS.get(self.path, (404, b"{}"))
            self.wfile.write(b"HTTP/1.0 %d -\r\n\r\n%s" % (status, body))


@pytest.fixture
def engine(tmp_path):
    with socketserver.UnixStreamServer(str(tmp_path / "s"), Engine) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"unix://{tmp_path}/s"
        server.shutdown()


def test_answers_and_things_that_an_engine_may_lack(engine):
    assert docker_api.get_if_listening(engine, "/version") == {"Version": "1"}
    assert docker_api.get(engine, "/list") == []
    assert docker_api.get(engine, "/images/none/json", missing_ok=True) is None


def test_silence_is_an_answer_only_when_asking(engine):
    assert docker_api.get_if_listening(f"{engine}-absent", "/version") is None
    assert docker_api.get_if_listening(engine, "/dies") is None
    with pytest.raises(HostError, match="does not answer"):
        docker_api.get(engine, "/dies")


@pytest.mark.parametrize("request_", [docker_api.get_if_listening, docker_api.get])
@pytest.mark.parametrize(
    ("resource", "cause"), [("/page", "as to a Docker engine"), ("/bug", "status 500: no"), ("/none", "status 404")]
)
def test_any_other_answer_is_an_error_with_its_cause(engine, request_, resource, cause):
    with pytest.raises(HostError, match=cause):
        request_(engine, resource)
