# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

"""The fingerprints of OpenPGP public keys, without gpg. The formats are those of RFC 4880.

A key is a sequence of packets, and its "armor" is the form of those as text. Damaged input raises ValueError.
"""

from __future__ import annotations

import base64
import hashlib
import re
from collections.abc import Iterator

BEGIN = b"-----BEGIN PGP PUBLIC KEY BLOCK-----"
END = b"-----END PGP PUBLIC KEY BLOCK-----"
PUBLIC_KEY = 6
# A signature, a key, a user id, a subkey and a user attribute.
PARTS_OF_A_KEY = (2, PUBLIC_KEY, 13, 14, 17)


def unarmored(text: bytes) -> bytes:
    """The packets of all the armored blocks in a text."""
    blocks = re.findall(BEGIN + b"(.*?)" + END, text, re.DOTALL)
    if not blocks:
        raise ValueError("it is not a public key in OpenPGP's text form.")
    packets = b""
    for block in blocks:
        # A header has a colon, and the checksum starts with an equals sign.
        lines = [line.strip() for line in block.splitlines() if b":" not in line and not line.startswith(b"=")]
        packets += base64.b64decode(b"".join(lines), validate=True)
    return packets


def armored(packets: bytes) -> bytes:
    """The packets as one armored block. It has the checksum, which older releases of rpm require."""
    checksum = 0xB704CE
    for byte in packets:
        checksum ^= byte << 16
        for __ in range(8):
            checksum <<= 1
            if checksum & 0x1000000:
                checksum ^= 0x1864CFB
    text = base64.b64encode(packets)
    lines = [text[start : start + 64] for start in range(0, len(text), 64)]
    return b"\n".join([BEGIN, b"", *lines, b"=" + base64.b64encode(checksum.to_bytes(3, "big")), END, b""])


def fingerprints(packets: bytes) -> list[str]:
    """The fingerprint of each key in the packets, in upper case. Subkeys are left out."""
    found = []
    for tag, body in _split(packets):
        if tag not in PARTS_OF_A_KEY:
            raise ValueError(f"it has a packet of type {tag}, which is no part of a public key.")
        if tag == PUBLIC_KEY:
            if body[:1] != b"\x04" or len(body) > 0xFFFF:
                raise ValueError("it is not a key of OpenPGP's version 4.")
            found.append(hashlib.sha1(b"\x99" + len(body).to_bytes(2, "big") + body).hexdigest().upper())
    return found


def _split(packets: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield the type and the body of each packet."""
    while packets:
        tag, start, length = _read_header(packets[:6].ljust(6, b"\0"))
        if start + length > len(packets):
            raise ValueError("it is cut off.")
        yield tag, packets[start : start + length]
        packets = packets[start + length :]


def _read_header(header: bytes) -> tuple[int, int, int]:
    """A packet's type, the size of its header, and the size of its body."""
    first, second = header[:2]
    if first >> 6 == 0b10 and first & 3 != 3:
        # In the old format, the last two bits say how many bytes the length has.
        size = 1 + (1 << (first & 3))
        return (first >> 2) & 15, size, int.from_bytes(header[1:size], "big")
    if first >> 6 == 0b11:
        if second < 192:
            return first & 63, 2, second
        if second < 224:
            return first & 63, 3, ((second - 192) << 8) + header[2] + 192
        if second == 255:
            return first & 63, 6, int.from_bytes(header[2:], "big")
    raise ValueError("it has a packet without a length.")
