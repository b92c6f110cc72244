"""The one place that imports the library `kubernetes`, which only users of that runtime have."""

from __future__ import annotations

import json
import math
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any
from urllib.parse import urlencode

from ...common.deadline import Overdue, deadline
from ...common.errors import LabError
from ...model.plan import Cluster
from ...remote.script import last_lines

Object = dict[str, Any]
CONNECT_SECONDS, ANSWER_SECONDS, LOGIN_SECONDS = 5, 30, 60


class Refused(LabError):
    """The API server answered with an error."""

    def __init__(self, code: int, reason: str, message: str) -> None:
        super().__init__(f"Kubernetes says {reason}: {message.rstrip('.')}.")
        self.code = code


class Api:
    """Plain JSON over the library's connection, since its own methods and models change with each release."""

    def __init__(self, cluster: Cluster) -> None:
        try:
            library = import_module("kubernetes")
        except ImportError:
            raise LabError(
                "The runtime kubernetes needs the Python library kubernetes on the controller. "
                f"Install it: {sys.executable} -m pip install kubernetes"
            ) from None
        settings = library.client.Configuration()
        try:
            with _bounded_login():
                library.config.load_kube_config(cluster.kubeconfig, cluster.context, settings, persist_config=False)
        except LabError:
            raise
        except Exception as error:
            # YAML's own message would quote a line, which may hold a key.
            cause = str(error) if isinstance(error, library.config.ConfigException) else "it is no kubeconfig"
            raise LabError(f"Cannot use the kubeconfig {cluster.kubeconfig}: {cause.rstrip('.')}.") from None
        self._settings = settings
        self._connections = library.client.ApiClient(settings).rest_client.pool_manager
        self.namespace = cluster.namespace

    def own(self, resource: str) -> str:
        """The path of what is in the lab's namespace."""
        return f"/api/v1/namespaces/{self.namespace}/{resource}"

    def call(self, method: str, path: str, body: Object | None = None, **query: object) -> Object:
        with self._request(method, path, body, query, ANSWER_SECONDS) as response:
            return dict(json.loads(response.data))

    def watch_pods(self, selector: str, since: str, seconds: float) -> Iterator[tuple[str, Object]]:
        """Each change after the resource version `since`, as its type and the pod, for at most so long."""
        end = time.monotonic() + seconds
        while (left := math.ceil(end - time.monotonic())) > 0:
            query = {"watch": 1, "labelSelector": selector, "resourceVersion": since, "timeoutSeconds": left}
            with self._request("GET", self.own("pods"), None, query, left + ANSWER_SECONDS) as response:
                for event in map(json.loads, response):
                    found = event["object"]
                    if event["type"] == "ERROR":
                        raise Refused(found["code"], found["reason"], found["message"])
                    since = found["metadata"]["resourceVersion"]
                    yield event["type"], found

    @contextmanager
    def _request(
        self, method: str, path: str, body: Object | None, query: Mapping[str, object], seconds: int
    ) -> Iterator[Any]:
        urllib3, server = import_module("urllib3"), self._settings.host
        # Asked for each time, since a token from a plugin expires.
        with _bounded_login():
            tokens = {one["key"]: one["value"] for one in self._settings.auth_settings().values() if one["value"]}
        try:
            with self._connections.request(
                method,
                f"{server.rstrip('/')}{path}?{urlencode(query)}",
                body=body and json.dumps(body),
                headers={"Content-Type": "application/json", **tokens},
                timeout=urllib3.Timeout(connect=CONNECT_SECONDS, read=seconds),
                retries=False,
                preload_content=False,
            ) as response:
                if response.status >= 300:
                    is_anonymous = not (tokens or self._settings.cert_file)
                    hint = ". The kubeconfig gave no credentials: try its login with kubectl" * is_anonymous
                    raise Refused(response.status, response.reason, _message(response.data) + hint)
                yield response
        except (urllib3.exceptions.HTTPError, OSError, ValueError) as error:
            cause = error.__cause__ if isinstance(error.__cause__, OSError) else error
            raise LabError(f"Cannot reach the cluster at {server}: {last_lines(str(cause))}.") from None


@cache
def api_of(cluster: Cluster) -> Api:
    return Api(cluster)


@contextmanager
def _bounded_login() -> Iterator[None]:
    """A kubeconfig may name a program, which may wait for a person."""
    try:
        with deadline(LOGIN_SECONDS):
            yield
    except Overdue:
        raise LabError(f"The kubeconfig's login did not end within {LOGIN_SECONDS} s. Log in with kubectl.") from None


def _message(body: bytes) -> str:
    text = body.decode(errors="replace")
    try:
        return str(json.loads(text)["message"])
    except (ValueError, KeyError, TypeError):
        return last_lines(text) or "it gave no reason"
