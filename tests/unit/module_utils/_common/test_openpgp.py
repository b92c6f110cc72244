"""Against Debian's archive keys, and what gpg says of them."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.plugins.module_utils._common.openpgp import armored, fingerprints, unarmored

KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
KEY = b"\x04 not a real key"


@pytest.fixture
def gpg(tmp_path):
    if not (shutil.which("gpg") and KEYRING.exists()):
        pytest.skip("This needs gpg and debian-archive-keyring.")

    def run(given, *options):
        command = ["gpg", "--batch", "--no-autostart", f"--homedir={tmp_path}", *options]
        return subprocess.run(command, input=given, capture_output=True, check=True).stdout

    return run


def test_gpg_reads_our_armor_and_finds_the_same_fingerprints(gpg):
    packets = KEYRING.read_bytes()
    listing = gpg(armored(packets), "--show-keys", "--with-colons").decode()
    expected = re.findall(r"^pub:.*?^fpr:+(\w+)", listing, re.MULTILINE | re.DOTALL)
    assert len(expected) > 1
    assert fingerprints(packets) == expected


def test_every_block_of_a_file_is_read_whatever_its_headers_and_line_ends():
    block = armored(KEY).replace(b"-\n\n", b"-\nVersion: 1\n\n").replace(b"\n", b"\r\n")
    assert unarmored(b"Our keys\n" + block + armored(b"more")) == KEY + b"more"


@pytest.mark.parametrize("header", [b"\x99\x01\x2c", b"\x9a\0\0\x01\x2c", b"\xc6\xc0\x6c", b"\xc6\xff\0\0\x01\x2c"])
def test_each_way_to_write_a_length_gives_the_same_fingerprint(header):
    body = KEY.ljust(300)
    assert fingerprints(header + body + b"\xcd\x02me") == fingerprints(b"\x99\x01\x2c" + body) != []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"<html>Log in</html>", "not a public key"),
        (armored(b"\x98\x40" + KEY), "cut off"),
        (armored(b"\x9b" + KEY), "without a length"),
        (armored(b"\xc6\x01\x06"), "version 4"),
        (armored(b"\xc5\x01\x04"), "type 5"),
    ],
)
def test_what_is_no_whole_public_key_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        fingerprints(unarmored(text))
