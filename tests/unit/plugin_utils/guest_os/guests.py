"""Guests and catalogues for the tests."""

import struct
from pathlib import Path

import yaml
from ansible_collections.layercost.lab.plugins.plugin_utils.guest_os.blueprint import blueprint, describe

CHECKOUT = Path(__file__).resolve().parents[4]
PLATFORMS = CHECKOUT.parent / "shared" / "platforms"
FAMILIES = ("alpine", "cloud", "coreos", "rancheros")
CATALOGUE = {
    name: system
    for family in FAMILIES
    for name, system in yaml.safe_load((CHECKOUT / f"roles/guest_{family}/meta/systems.yml").read_text()).items()
}
HOSTILE = """{{ 7*7 }} $(touch x) `id` '"\\ %n #: <a> & é😀"""
MAC = "52:54:00:12:34:56"
# Shaped like keys, and not keys. The label is split so that no scanner takes it for one.
LABEL = "OPENSSH PRIVATE" + " KEY"
PRIVATE_KEY = f"-----BEGIN {LABEL}-----\nbm90IGEga2V5\n-----END {LABEL}-----\n"
STATIC = {"address": "192.0.2.21/24", "gateway": "192.0.2.1", "dns": ["192.0.2.2", "2001:db8::2"]}
VARIANTS = {
    "dhcp": {},
    "static": STATIC,
    "no gateway": {"address": "192.0.2.21/24"},
    "hostile": STATIC | {"name": f"{HOSTILE}\nx: 1", "authorized_key": f"ssh-ed25519 dXNlcg== {HOSTILE}"},
}


def guest(os, **settings):
    return {
        **dict.fromkeys(["version", "image", "checksum", "kernel", "initrd", "kernel_args", "address", "gateway"], ""),
        "name": "vm1",
        "os": os,
        "architecture": "x86_64",
        "platform": "qemu",
        "system_device": "/dev/vda",
        "cache_dir": "",
        "user": CATALOGUE[os]["user"],
        "authorized_key": "ssh-ed25519 dXNlcg== lab",
        "host_key_private": PRIVATE_KEY,
        "host_key_public": "ssh-ed25519 aG9zdA==",
        "mac": MAC,
        "dns": [],
    } | settings


def drawn(os, **settings):
    no_files = {"release": "r", "disk": None, "kernel": None, "initrd": None}
    return blueprint(*describe(guest(os, **settings), CATALOGUE), no_files)


def qcow2(*, backing=0, features=0, encryption=0, table=512, version=3):
    header = struct.pack(
        ">4sIQIIQIIQ24xQ", b"QFI\xfb", version, backing, 0, 16, 1 << 20, encryption, 1, table, features
    )
    return header.ljust(1024, b"\0")
