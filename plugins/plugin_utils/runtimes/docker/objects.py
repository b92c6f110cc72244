"""The names of what the lab makes in Docker. The roles docker_storage and docker_network use the same ones."""

from __future__ import annotations

from ...model.plan import Host

VOLUME = "layercost-volume"
DATA_CONTAINER = "layercost-data"
# These map a storage or network variant to its volume's name, its network's name and that network's driver.
VOLUMES = {"volume": VOLUME, "data_container": DATA_CONTAINER}
NETWORKS = {"nat": "layercost-nat", "macvlan": "layercost-macvlan"}
NETWORK_DRIVERS = {"nat": "bridge", "macvlan": "macvlan"}


def daemon_socket(host: Host, storage_driver: str | None) -> str:
    """Return the URL of a host's daemon. The local lab runs one more daemon for each storage driver."""
    if storage_driver is None:
        return host.docker_host
    return host.docker_host.removesuffix("default/docker.sock") + f"{storage_driver}/docker.sock"
