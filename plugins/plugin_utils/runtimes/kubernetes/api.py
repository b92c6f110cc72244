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

from ...common.deadline import DeadlineExceeded, deadline
from ...common.errors import LabError
from ...model.plan import Cluster
from ...remote.script import last_lines

# A Kubernetes object, such as a pod, as JSON.
ApiObject = dict[str, Any]
CONNECT_SECONDS = 5
ANSWER_SECONDS = 30
LOGIN_SECONDS = 60
# The API group and version of each resource that is not in the core group.
GROUPS = {"jobs": "batch/v1", "deployments": "apps/v1", "horizontalpodautoscalers": "autoscaling/v2"}


class ApiError(LabError):
    """The API server answered with an error."""

    def __init__(self, code: int, reason: str, message: str) -> None:
        super().__init__(f"Kubernetes says {reason}: {message.rstrip('.')}.")
        self.code = code


class Api:
    """A client of the cluster's API.

    It sends plain JSON over the library's connection, since the library's methods and models change with each release.
    """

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

    def path_of(self, resource: str) -> str:
        """Return the API path of a type of resource, such as "pods", in the lab's namespace."""
        root = f"/apis/{GROUPS[resource]}" if resource in GROUPS else "/api/v1"
        return f"{root}/namespaces/{self.namespace}/{resource}"

    def call(self, method: str, path: str, body: ApiObject | None = None, **query: object) -> ApiObject:
        """Send one request, and return its answer. Raises ApiError for an error status."""
        with self._request(method, path, body, query, ANSWER_SECONDS) as response:
            return dict(json.loads(response.data))

    def watch_pods(self, selector: str, since: str, seconds: float) -> Iterator[tuple[str, ApiObject]]:
        """Yield each change of a pod after the resource version `since`, as its type and the pod, for `seconds`."""
        end = time.monotonic() + seconds
        while (left := math.ceil(end - time.monotonic())) > 0:
            query = {"watch": 1, "labelSelector": selector, "resourceVersion": since, "timeoutSeconds": left}
            with self._request("GET", self.path_of("pods"), None, query, left + ANSWER_SECONDS) as response:
                for event in map(json.loads, response):
                    found = event["object"]
                    if event["type"] == "ERROR":
                        raise ApiError(found["code"], found["reason"], found["message"])
                    since = found["metadata"]["resourceVersion"]
                    yield event["type"], found

    @contextmanager
    def _request(
        self, method: str, path: str, body: ApiObject | None, query: Mapping[str, object], seconds: int
    ) -> Iterator[Any]:
        urllib3 = import_module("urllib3")
        server = self._settings.host
        # The token is fetched for each request, since one from a plugin expires.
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
                    message = _message(response.data)
                    if not (tokens or self._settings.cert_file):
                        message += ". The kubeconfig gave no credentials: try its login with kubectl"
                    raise ApiError(response.status, response.reason, message)
                yield response
        except (urllib3.exceptions.HTTPError, OSError, ValueError) as error:
            cause = error.__cause__ if isinstance(error.__cause__, OSError) else error
            raise LabError(f"Cannot reach the cluster at {server}: {last_lines(str(cause))}.") from None


@cache
def api_of(cluster: Cluster) -> Api:
    """Return the client of a cluster, which is made once in each process."""
    return Api(cluster)


@contextmanager
def _bounded_login() -> Iterator[None]:
    """Limit the time of a login. A kubeconfig may name a program for it, which may wait for a person."""
    try:
        with deadline(LOGIN_SECONDS):
            yield
    except DeadlineExceeded:
        raise LabError(f"The kubeconfig's login did not end within {LOGIN_SECONDS} s. Log in with kubectl.") from None


def _message(body: bytes) -> str:
    """Return the message in the body of an error response."""
    text = body.decode(errors="replace")
    try:
        return str(json.loads(text)["message"])
    except (ValueError, KeyError, TypeError):
        return last_lines(text) or "it gave no reason"
