"""Each system's config, against its vendor's schema or validator."""

import base64
import configparser
import hashlib
import json
import subprocess
import tomllib

import jsonschema
import pytest
import yaml
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.guest_os.blueprint import configure, describe, finish_script
from ansible_collections.layercost.lab.tests.unit.plugin_utils.guest_os.guests import (
    CATALOGUE,
    MAC,
    PLATFORMS,
    PRIVATE_KEY,
    STATIC,
    VARIANTS,
    drawn,
    guest,
)

APPLIANCES = ("hyperv", "vmware")
EVERYWHERE = {
    f"{name} on {platform}": settings | {"platform": platform}
    for name, settings in VARIANTS.items()
    for platform in ("qemu", "xen", "openstack", *APPLIANCES)
}
every_variant = pytest.mark.parametrize("settings", EVERYWHERE.values(), ids=list(EVERYWHERE))
needs_platforms = pytest.mark.skipif(not PLATFORMS.exists(), reason="needs the vendors' schemas")
XEN = {"platform": "xen", "system_device": "/dev/xvda", "kernel": "/k"}
FW_CFG_KEYS = {"fedora_coreos": "opt/com.coreos/config", "flatcar": "opt/org.flatcar-linux/config"}


def systems(config):
    return pytest.mark.parametrize("os", [name for name, system in CATALOGUE.items() if system["config"] == config])


def faults(schema, document):
    return [error.message for error in jsonschema.Draft4Validator(schema).iter_errors(document)]


def read_cloud_config(text):
    header, __, body = text.partition("\n")
    assert (header, json.loads(body)) == ("#cloud-config", yaml.safe_load(text))
    return json.loads(body)


def ignition(os, **settings):
    """The config, read as Ignition reads it on that platform. No other route may hold anything."""
    blueprint = drawn(os, **settings)
    routes = {"xen": "seed", "openstack": "seed", "hyperv": "kvp", "vmware": "guestinfo"}
    route = routes.get(settings.get("platform"), "fw_cfg")
    assert [key for key in ("seed", "kvp", "guestinfo", "fw_cfg") if blueprint[key]] == [route]
    given = blueprint[route]
    if route == "seed":
        assert given["label"] == "cidata"
        return json.loads(given["files"]["user-data"])
    if route == "kvp":
        return json.loads("".join(given[f"ignition.config.{number}"] for number in range(len(given))))
    if route == "guestinfo":
        assert given["guestinfo.ignition.config.data.encoding"] == "base64"
        return json.loads(base64.b64decode(given["guestinfo.ignition.config.data"], validate=True))
    return json.loads(given[FW_CFG_KEYS[os]])


def files_of(config):
    sources = {file["path"]: file["contents"]["source"] for file in config["storage"]["files"]}
    return {path: base64.b64decode(source.removeprefix("data:;base64,")).decode() for path, source in sources.items()}


def ini(text):
    parser = configparser.ConfigParser(strict=False, interpolation=None)
    parser.read_string(text)
    return parser


@systems("cloud_config")
@every_variant
def test_cloud_init_takes_the_user_data(validators, os, settings):
    schemas = validators / "usr/lib/python3/dist-packages/cloudinit/config/schemas"
    schema = json.loads((schemas / "schema-cloud-config-v1.json").read_text())
    seed = drawn(os, image="/disk", **settings)["seed"]
    document = read_cloud_config(seed["files"]["user-data"])
    assert faults(schema, document) == []
    # Older schemas let an unknown key pass.
    assert set(document) <= {key for module in schema["$defs"].values() for key in module.get("properties", ())}
    assert faults(schema, document | {"ssh_keys": {"ed25519_secret": ""}})
    assert faults(schema, document | {"users": [document["users"][0] | {"lock_password": True}]})

    assert document["users"][0]["ssh_authorized_keys"] == [guest(os, **settings)["authorized_key"]]
    assert document["ssh_keys"]["ed25519_private"] == PRIVATE_KEY
    assert seed["label"] == "cidata"
    assert yaml.safe_load(seed["files"]["meta-data"])["local-hostname"] == document["hostname"]


@pytest.mark.parametrize(("os", "become"), [("debian", "doas"), ("alpine", "sudo")])
def test_the_user_gets_a_rule_for_the_chosen_way_to_become_root(os, become):
    document = read_cloud_config(drawn(os, become=become)["seed"]["files"]["user-data"])
    assert ("sudo" in document["users"][0], "write_files" in document) == (become == "sudo", become == "doas")


def test_alpines_user_is_not_locked_and_has_doas():
    document = read_cloud_config(drawn("alpine", user="bench")["seed"]["files"]["user-data"])
    user = document["users"][0]
    assert (user["lock_passwd"], user["hashed_passwd"], "sudo" in user) == (False, "*", False)
    assert "permit nopass bench\n" in document["write_files"][0]["content"]


def test_the_nocloud_network_goes_by_mac():
    def nic(**settings):
        return yaml.safe_load(drawn("debian", **settings)["seed"]["files"]["network-config"])["ethernets"]["eth0"]

    assert nic() == {"match": {"macaddress": MAC}, "set-name": "eth0", "dhcp4": True}
    assert nic(**STATIC) == nic() | {
        "dhcp4": False,
        "addresses": ["192.0.2.21/24"],
        "routes": [{"to": "0.0.0.0/0", "via": "192.0.2.1"}],
        "nameservers": {"addresses": STATIC["dns"]},
    }


@systems("ignition")
@every_variant
def test_ignition_validate_has_nothing_to_say(validators, os, settings):
    def validate(config):
        command = [validators / "usr/bin/ignition-validate", "-"]
        done = subprocess.run(command, input=json.dumps(config), capture_output=True, text=True, check=False)
        return done.returncode, (done.stdout + done.stderr).strip()

    config = ignition(os, **settings)
    assert validate(config) == (0, "")
    assert "unused key" in validate(config | {"networkd": {}})[1].lower()
    assert validate(config | {"ignition": {"version": "2.2.0"}})[0] == 1


def closed(schema):
    """Ignition's schema lets unknown keys pass. This one refuses them."""

    def resolved(node):
        while "$ref" in node:
            path, node = node["$ref"].split("/")[1:], schema
            for step in path:
                node = node[step]
        if "allOf" in node:
            parts = [resolved(part) for part in node["allOf"]]
            node = {"properties": {key: value for part in parts for key, value in part["properties"].items()}}
        if "items" in node:
            return {"items": resolved(node["items"])}
        if "properties" in node:
            properties = {key: resolved(value) for key, value in node["properties"].items()}
            return {"properties": properties, "additionalProperties": False}
        return {}

    return resolved(schema)


@needs_platforms
@systems("ignition")
@every_variant
def test_ignitions_schema_takes_the_config(os, settings):
    schema = json.loads((PLATFORMS / "ignition-v3_3.schema.json").read_text())
    config = ignition(os, **settings)
    assert (faults(schema, config), faults(closed(schema), config)) == ([], [])
    assert config["ignition"] == {"version": "3.3.0"}
    assert config["passwd"]["users"][0]["sshAuthorizedKeys"] == [guest(os, **settings)["authorized_key"]]
    config["storage"]["files"][0] |= {"mode": "0644", "owner": "root"}
    assert (len(faults(schema, config)), len(faults(closed(schema), config))) == (1, 1)


@systems("ignition")
def test_docker_needs_the_data_disk_on_coreos(os):
    config = ignition(os)
    units = {unit["name"]: unit for unit in config["systemd"]["units"]}
    for engine in ("docker.service", "containerd.service"):
        service = ini(units[ini(units[engine]["dropins"][0]["contents"])["Unit"]["Requires"]]["contents"])
        mount = ini(units[service["Unit"]["Requires"]]["contents"])["Mount"]
        assert (mount["What"], mount["Where"]) == ("/dev/disk/by-label/layercost-data", "/var/lib/layercost")
        assert service["Service"]["ExecStart"].split()[1] in files_of(config)
    assert units["chronyd.service"]["mask"]
    assert units["systemd-timesyncd.service"]["mask"]
    assert files_of(config)["/etc/ssh/ssh_host_ed25519_key"] == PRIVATE_KEY


def test_each_coreos_gets_its_own_updater_stopped_and_its_own_network():
    files = files_of(ignition("fedora_coreos", **STATIC))
    assert tomllib.loads(files["/etc/zincati/config.d/90-layercost.toml"]) == {"updates": {"enabled": False}}
    profile = ini(files["/etc/NetworkManager/system-connections/layercost.nmconnection"])
    assert dict(profile["ipv4"]) == {"method": "manual", "address1": "192.0.2.21/24,192.0.2.1", "dns": "192.0.2.2;"}
    assert profile["ethernet"]["mac-address"] == MAC

    files = files_of(ignition("flatcar", **STATIC))
    assert "SERVER=disabled\n" in files["/etc/flatcar/update.conf"]
    network = ini(files["/etc/systemd/network/00-layercost.network"])
    assert (network["Match"]["MACAddress"], network["Network"]["Address"]) == (MAC, "192.0.2.21/24")


@systems("ignition")
def test_no_piece_of_kvp_is_too_long_or_could_be_trimmed(os):
    pieces = drawn(os, **EVERYWHERE["hostile on hyperv"])["kvp"].values()
    assert max(len(piece.encode()) for piece in pieces) == 990
    assert all(piece.isascii() and piece.split() == [piece] for piece in pieces)


@pytest.mark.parametrize(
    ("variant", "arguments"),
    [
        ("dhcp", None),
        ("static", "ip=192.0.2.21::192.0.2.1:255.255.255.0:::none"),
        ("no gateway", "ip=192.0.2.21:::255.255.255.0:::none"),
    ],
)
def test_the_initrd_on_esxi_gets_a_static_address(variant, arguments):
    guestinfo = drawn("fedora_coreos", **EVERYWHERE[f"{variant} on vmware"])["guestinfo"]
    assert guestinfo.get("guestinfo.afterburn.initrd.network-kargs") == arguments


def test_the_drive_on_xen_has_all_that_afterburn_opens():
    files = {name: yaml.safe_load(text) for name, text in drawn("flatcar", platform="xen")["seed"]["files"].items()}
    assert (files["vendor-data"], files["network-config"]["config"]) == ({}, [])
    assert files["meta-data"] == {"instance-id": "layercost-vm1"}


@systems("ignition")
@pytest.mark.parametrize("platform", APPLIANCES)
def test_coreos_formats_a_blank_disk_before_it_mounts_it(os, platform):
    config = ignition(os, platform=platform)
    units = {unit["name"]: unit for unit in config["systemd"]["units"]}
    needs = ini(units["var-lib-layercost.mount"]["dropins"][0]["contents"])["Unit"]
    service = ini(units[needs["Requires"]]["contents"])
    assert (needs["After"], service["Unit"]["DefaultDependencies"]) == (needs["Requires"], "no")
    assert files_of(config)[service["Service"]["ExecStart"].split()[1]].endswith("\nformat_data_disk\n")
    assert r"dev-disk-by\x2dlabel-layercost\x2ddata.device" in units


@pytest.mark.parametrize("platform", ["qemu", "xen", *APPLIANCES])
def test_other_systems_format_a_disk_only_where_the_host_cannot(platform):
    user_data = read_cloud_config(drawn("alpine", platform=platform)["seed"]["files"]["user-data"])
    for script in (
        user_data["bootcmd"][0][2],
        rancher("rancheros", platform=platform).get("runcmd", [[""] * 3])[0][2],
        finish_script(*describe(guest("prepared", platform=platform), CATALOGUE)),
    ):
        subprocess.run(["sh", "-n"], input=script, text=True, check=True)
        assert ("format_data_disk" in script.splitlines()) == (platform in APPLIANCES)


def rancher(os, **settings):
    seed = drawn(os, **settings)["seed"]
    assert seed["label"] == "config-2"
    return read_cloud_config(seed["files"]["openstack/latest/user_data"])


@needs_platforms
@systems("rancher")
@every_variant
def test_ranchers_schema_takes_the_config(os, settings):
    schema = json.loads((PLATFORMS / "rancheros-1.5.8-cloud-config.schema.json").read_text())
    # Each definition's id is its own address, which a resolver would take for a new base.
    for definition in schema["definitions"].values():
        definition.pop("id", None)
    docker = schema["definitions"]["docker_config"]["properties"]
    if os == "burmillaos":
        docker["data_root"] = docker.pop("graph")
    document = rancher(os, image="/disk", **settings)
    assert faults(schema, document) == []
    assert document["ssh_authorized_keys"] == [guest(os, **settings)["authorized_key"]]
    assert faults(schema, document | {"users": []})
    assert faults(schema, rancher("rancheros" if os == "burmillaos" else "burmillaos"))


@systems("rancher")
def test_rancher_keeps_nothing_in_memory(os, tmp_path):
    assert {"rancher.state.dev=LABEL=RANCHER_STATE", "rancher.state.required=true"} <= set(
        drawn(os)["kernel_args"].split()
    )
    document = rancher(os)
    assert document["mounts"] == [["LABEL=layercost-data", "/var/lib/layercost", "ext4", ""]]
    assert "/var/lib/layercost/docker" in document["rancher"]["docker"].values()
    mounts = tmp_path / "mounts"
    start = document["write_files"][0]["content"].replace("/proc/mounts", str(mounts)) + "echo started"
    for text, output in [("tmpfs / tmpfs rw", ""), ("/dev/vdb /var/lib/layercost ext4 rw", "started\n")]:
        mounts.write_text(text)
        assert subprocess.run(["sh", "-c", start], capture_output=True, text=True, check=False).stdout == output


def test_burmillaos_finds_the_file_without_which_it_switches_its_engine_at_every_boot():
    assert "/var/lib/docker/engine-id" in [file["path"] for file in rancher("burmillaos")["write_files"]]


def test_an_engine_must_be_pinned():
    checked, system = describe(guest("burmillaos"), CATALOGUE)
    with pytest.raises(LabError, match="'latest' is not a pinned engine"):
        configure(checked, system | {"engine": "latest"})


@pytest.mark.parametrize("os", CATALOGUE)
def test_the_finishing_script_is_shell_and_holds_no_key(os):
    script = finish_script(*describe(guest(os), CATALOGUE))
    subprocess.run(["sh", "-n"], input=script, text=True, check=True)
    assert PRIVATE_KEY.splitlines()[1] not in script


def test_a_prepared_image_gets_no_config():
    blueprint = drawn("cargos", host_key_private="", host_key_public="")
    assert (blueprint["seed"], blueprint["fw_cfg"], blueprint["kernel_args"]) == (None, {}, "")


@pytest.mark.parametrize(
    ("settings", "arguments", "firmware"),
    [
        ({}, "", "bios"),
        ({"architecture": "aarch64"}, "", "uefi"),
        ({"architecture": "aarch64", "kernel": "/k"}, "console=ttyAMA0 root=/dev/vda", "bios"),
        ({"kernel": "/k", "kernel_args": "root=LABEL=x rw"}, "console=ttyS0 root=LABEL=x rw", "bios"),
        (XEN | {"mode": "hvm"}, "console=ttyS0 root=/dev/xvda", "bios"),
        (XEN | {"mode": "pv"}, "root=/dev/xvda console=hvc0", "bios"),
        (XEN | {"mode": "pvh", "kernel_args": "console=ttyS0"}, "root=/dev/xvda console=ttyS0 console=hvc0", "bios"),
    ],
)
def test_how_a_guest_boots(settings, arguments, firmware):
    blueprint = drawn("debian", **settings)
    assert (blueprint["kernel_args"], blueprint["firmware"]) == (arguments, firmware)


@pytest.mark.parametrize(
    ("os", "firmware", "secure_boot"),
    [
        ("alpine", "bios", None),
        ("cloud_init", "bios", None),
        ("rancheros", "bios", None),
        ("debian", "uefi", None),
        ("flatcar", "uefi", None),
        ("fedora_coreos", "uefi", "MicrosoftUEFICertificateAuthority"),
    ],
)
def test_how_a_guest_boots_from_its_disk(os, firmware, secure_boot):
    def boot(platform):
        return [drawn(os, platform=platform)[key] for key in ("firmware", "secure_boot", "kernel_args")]

    assert (boot("hyperv"), boot("vmware")) == ([firmware, secure_boot, ""], ["bios", None, ""])


def test_rancher_keeps_its_state_on_xens_system_disk():
    assert "rancher.state.autoformat=[/dev/xvda]" in drawn("rancheros", **XEN)["kernel_args"].split()


@pytest.mark.parametrize(
    ("os", "digest"),
    [
        ("alpine", "8349e485e2d17b61"),
        ("debian", "7c557d37704c2029"),
        ("fedora_coreos", "8476d30bfa104324"),
        ("flatcar", "17f1faa24941aa45"),
        ("rancheros", "407ae8b1d802ce72"),
        ("burmillaos", "d4d6d7d9d8b6986c"),
    ],
)
def test_kvms_configs_do_not_change_by_accident(os, digest):
    """Any change to a config, even of a space, remakes every user's guests. Update a digest only if it is worth it."""
    configs = [[each[key] for key in ("seed", "fw_cfg", "kernel_args")] for each in (drawn(os), drawn(os, **STATIC))]
    assert hashlib.sha256(json.dumps(configs).encode()).hexdigest()[:16] == digest


@pytest.mark.parametrize(
    ("os", "settings", "cause"),
    [
        ("debian", {"user": "a ALL=(ALL)"}, "not a user name"),
        ("rancheros", {"user": "core"}, "Its user is rancher"),
        ("debian", {"authorized_key": "ssh-ed25519 AAAA a\nssh-rsa BBBB"}, "authorized key is not one line"),
        ("debian", {"host_key_public": "ssh-rsa AAAA"}, "not an ed25519 key"),
        ("debian", {"host_key_private": ""}, "not an ed25519 key"),
        ("flatcar", {"mac": f"{MAC}\n[Network]"}, "not a MAC address"),
        ("flatcar", {"address": "192.0.2.21"}, "with its prefix length"),
        ("flatcar", STATIC | {"gateway": "198.51.100.1"}, "not in the guest's subnet"),
        ("flatcar", STATIC | {"dns": ["fe80::1%x\nDHCP=yes"]}, "not an IP address"),
        ("flatcar", {"platform": "kvm"}, "There is no platform 'kvm'"),
        ("alpine", {"platform": "hyperv", "kernel": "/k"}, "Hyper-V cannot boot guest_kernel"),
        ("debian_local", {"platform": "vmware"}, "no boot loader, which ESXi needs"),
        ("alpine", {"architecture": "riscv64"}, "No guest system runs on 'riscv64'"),
        ("alpine", {"kernel_args": "a\nb"}, "one line"),
        ("prepared", STATIC, "no static address"),
    ],
)
def test_a_bad_guest_is_refused(os, settings, cause):
    with pytest.raises(LabError) as error:
        drawn(os, **settings)
    assert cause in str(error.value)
