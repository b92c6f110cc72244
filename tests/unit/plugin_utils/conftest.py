import ipaddress
import socket

import pytest

NAMES = {"inside.example": "10.0.0.7"}


@pytest.fixture(autouse=True)
def _resolver_without_network(monkeypatch):
    def resolve(name):
        try:
            return str(ipaddress.IPv4Address(NAMES.get(name, name)))
        except ValueError:
            raise socket.gaierror(name) from None

    monkeypatch.setattr(socket, "gethostbyname", resolve)
