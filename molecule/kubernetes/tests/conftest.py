"""What the scenario sets up beside its three nodes."""

import hashlib
import json
import subprocess

import pytest
import yaml
from ansible_collections.layercost.lab.molecule.kubernetes.fixtures import (
    DIRECTORY,
    ENTER,
    KUBECONFIG,
    LAB,
    kubectl,
    lab_play,
    on_node,
    output,
)

__all__ = ["kubectl", "lab_play", "on_node"]

HERE = LAB["addresses"]["controller"]
# The user lab, with the password test-only.
HTPASSWD = "lab:$2b$04$Ba39KPP/G3JMSHKojSuV3eDvasg4hv.m3886YuopeiyU4GVxkqSRK\n"


@pytest.fixture(scope="session")
def existing():
    """The variables that make it the user's own cluster."""
    return {"kubernetes_distribution": "", "kubernetes_kubeconfig": str(KUBECONFIG)}


@pytest.fixture(scope="session")
def leftovers(kubectl, on_node):
    def find():
        marked = "ls -d /proc/[0-9]*/root/tmp/.layercost-* /run/layercost/layercost-processes/* /run/layercost/lease"
        data = "/var/lib/layercost/layercost-work/trials/layercost-* /var/lib/layercost/layercost-kubernetes/claim/*"
        on_nodes = (on_node(name, f"{marked} {data} 2>/dev/null; :") for name in LAB["nodes"])
        return " ".join([kubectl("get", "pods,services", "--output=name"), *on_nodes]).split()

    return find


@pytest.fixture(scope="session")
def serve(eventually):
    """Starts a server in the controller's namespace, until the tests end."""
    servers = []

    def start(port, *argv):
        servers.append(
            subprocess.Popen([*ENTER, *map(str, argv)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        )
        assert eventually(lambda: f":{port} " in output("ss", "-ltn"))
        return f"{HERE}:{port}"

    yield start
    for server in servers:
        server.kill()


@pytest.fixture(scope="session")
def registry(serve, on_node, tmp_path_factory):
    """Starts one, which a node's containerd then takes for the registry `name`."""

    def start(port, node, name=None, has_password=False):
        directory = tmp_path_factory.mktemp("registry")
        (directory / "htpasswd").write_text(HTPASSWD)
        auth = {"auth": {"htpasswd": {"realm": "lab", "path": str(directory / "htpasswd")}}} if has_password else {}
        storage = {"filesystem": {"rootdirectory": str(directory / "data")}}
        settings = {"version": "0.1", "storage": storage, "http": {"addr": f"{HERE}:{port}"}, **auth}
        (directory / "config.yml").write_text(yaml.safe_dump(settings))
        address = serve(port, "docker-registry", "serve", directory / "config.yml")
        hosts = f"/etc/containerd/certs.d/{name or address}"
        toml = f'server = "http://{address}"\n[host."http://{address}"]'
        on_node(node, f"mkdir -p {hosts} && echo '{toml}' >{hosts}/hosts.toml")
        return address

    return start


@pytest.fixture(scope="session")
def vendor(serve, registry, tmp_path_factory):
    """An inventory in which node3 has no local copy. Our servers stand for dl.k8s.io and registry.k8s.io."""
    site = tmp_path_factory.mktemp("vendor")
    release = site / "v1.34.3/bin/linux/amd64"
    release.mkdir(parents=True)
    for name in ("kubeadm", "kubelet"):
        (release / name).symlink_to(DIRECTORY / "files" / name)
        (release / f"{name}.sha256").write_text(hashlib.sha256((release / name).read_bytes()).hexdigest())
    mirror = registry(5001, "node3", "registry.k8s.io")
    for name, tag in (("pause", "3.10.1"), ("kube-proxy", "v1.34.3")):
        image = f"docker-archive:{DIRECTORY}/files/{name}.tar"
        output("skopeo", "copy", "--dest-tls-verify=false", image, f"docker://{mirror}/{name}:{tag}")
    url = "http://" + serve(8000, "busybox", "httpd", "-f", "-p", f"{HERE}:8000", "-h", site)
    group = {"hosts": {"node3": {"kubernetes_files": ""}}, "vars": {"kubernetes_download_url": url}}
    (site / "hosts.json").write_text(json.dumps({"lab_kubernetes": group}))
    return site / "hosts.json"
