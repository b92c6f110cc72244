"""The running test cloud, and inventories for it. README.md says what it holds."""

import json
from dataclasses import asdict
from pathlib import Path

import openstack
from ansible_collections.layercost.lab.plugins.plugin_utils.plan.inventory.hosts import Inventory
from ansible_collections.layercost.lab.plugins.plugin_utils.providers import provider_for
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.driver import run_on_one_host
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.steps import Command
from openstack.compute.v2.server_group import ServerGroup

SCENARIO = Path(__file__).parent
DIRECTORY = Path("/var/lib/layercost-test-openstack")
NAMESPACE = Path("/run/netns/lctest-cloud-controller")


def execute(script):
    return script.transport(None, script)


def host(**variables):
    """The variables of a host in lab_openstack. The prefix of the role's own is added."""
    own = {"cloud": "lab", "network": "lab", "zone": "fake", "flavors": ["tiny", "small"], "allow_emulation": True}
    others = {name: variables.pop(name) for name in list(variables) if name.startswith("layercost_")}
    named = {f"host_openstack_{name}": value for name, value in (own | variables).items()}
    return {"ansible_connection": "local", **named, **others}


def guest(on, last_byte, **variables):
    """The variables of a guest of the flavour tiny."""
    size = {"guest_cpus": 1, "guest_memory": "512m", "guest_disk_size": "1g"}
    place = {"guest_host": on, "guest_address": f"10.220.1.{last_byte}"}
    return {"guest_os": "cloud_init", **size, **place, **variables}


class Lab:
    """An inventory, as a file for the playbooks, and as the provider's drivers, which are much faster."""

    def __init__(self, directory, hosts, guests, **groups):
        image = directory / "image.raw"
        image.write_bytes(bytes(range(256)) * 4096)
        guests = {name: {"guest_image": str(image), **own} for name, own in guests.items()}
        groups = {"lab_openstack": hosts, "lab_guests": guests, **groups}
        variables = {name: own for members in groups.values() for name, own in members.items()}
        self.hosts = Inventory({group: list(members) for group, members in groups.items()}, variables.get).hosts
        self.ssh_dir = directory / "ssh"
        shared = {"layercost_ssh_dir": str(self.ssh_dir), "guest_cache_dir": str(directory / "cache")}
        self.file = directory / "hosts.json"
        tree = {group: {"hosts": members} for group, members in groups.items()}
        self.file.write_text(json.dumps({"all": {"vars": shared}, **tree}))

    def run(self, name, operation, *arguments):
        """Run one of the operations of a host's driver."""
        return run_on_one_host(getattr(provider_for(self.hosts[name]), operation)(*arguments), execute)

    def in_trial(self, name, operation, *arguments):
        provider = provider_for(self.hosts[name])
        return execute(provider.step([getattr(provider, operation)(*arguments)], {}, 600).script)

    def take_lease(self, name, owner, seconds):
        """Ask for a host's lease as the run `owner`. The reply has the fact `busy` if another run has it."""
        step = provider_for(self.hosts[name]).step([Command(name, "take_lease", [seconds])], {"owner": owner}, 60)
        return execute(step.script).checked()

    def problems(self, name):
        guests = [one for one in self.hosts.values() if one.guest and one.lease_host == name]
        own = self.run(name, "provisioning_problems", guests, False)
        return [asdict(problem) for problem in own + self.run(name, "shared_problems", self.hosts.values())]


class Project:
    """One entry of clouds.yaml, used with no code of the collection."""

    def __init__(self, name):
        self.connection = openstack.connect(cloud=name)
        self.compute = self.connection.compute
        self.network = self.connection.network
        self.image = self.connection.image
        self.id = self.connection.current_project_id

    def server(self, name):
        (found,) = (server for server in self.compute.servers() if server.name == name)
        return found

    def server_groups(self):
        groups = []
        while page := self.compute.get(f"/os-server-groups?offset={len(groups)}").json()["server_groups"]:
            groups += [ServerGroup.existing(**group) for group in page]
        return groups

    def contents(self):
        """The kind, id and name of everything in the project that the lab might make."""
        ports = self.network.ports(project_id=self.id)
        groups = self.network.security_groups(project_id=self.id)
        resources = [
            *self.compute.servers(),
            *self.server_groups(),
            *self.image.images(owner=self.id),
            *self.network.ips(project_id=self.id),
            *(port for port in ports if not port.device_owner.startswith("network:")),
            *(group for group in groups if group.name != "default"),
        ]
        return {(type(resource).__name__, resource.id, resource.name) for resource in resources}

    def names(self, kind):
        return sorted(name for found, __, name in self.contents() if found == kind)

    def add_server(self, name, **attributes):
        """Make a server of the project's owner, on a node that boots nothing."""
        image = self.image.find_image("theirs") or self.image.create_image("theirs", data=b"1" * 512, disk_format="raw")
        flavor = self.compute.find_flavor("tiny")
        attributes = {"networks": "none", "availability_zone": "fake", **attributes}
        server = self.compute.create_server(name=name, image_id=image.id, flavor_id=flavor.id, **attributes)
        return self.compute.wait_for_server(server, interval=0.5)

    def empty(self):
        """Delete all of `contents`."""
        for server in list(self.compute.servers()):
            self.compute.delete_server(server)
            self.compute.wait_for_delete(server, interval=0.5)
        removals = {
            "ServerGroup": self.compute.delete_server_group,
            "Image": self.image.delete_image,
            "FloatingIP": self.network.delete_ip,
            "Port": self.network.delete_port,
            "SecurityGroup": self.network.delete_security_group,
        }
        contents = self.contents()
        for kind, delete in removals.items():
            for found, identifier, __ in contents:
                if found == kind:
                    delete(identifier)
