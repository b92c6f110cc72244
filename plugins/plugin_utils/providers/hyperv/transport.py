"""Windows PowerShell, over winrm, psrp or ssh."""

from __future__ import annotations

import base64
from contextlib import suppress

from ...common.errors import LabError
from ...remote.channel import Channel
from ...remote.script import Reply, Script, Unreachable, last_lines, read_reply

# A command line holds 8,191 characters and shows in the process list, so the script comes on standard input.
# As base64, it passes every code page unchanged. psrp has no console.
BOOTSTRAP = """
try { [Console]::OutputEncoding = New-Object Text.UTF8Encoding } catch { }
& ([ScriptBlock]::Create([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String(@($input) -join ''))))
"""
# Ansible's connection plugins recognize this form, and do not wrap it in another PowerShell.
COMMAND = "PowerShell -NoProfile -NonInteractive -ExecutionPolicy Unrestricted -EncodedCommand " + (
    base64.b64encode(BOOTSTRAP.encode("utf-16-le")).decode()
)

# The hosts whose last script did not end with a closed connection. It may be broken, so the next script resets it.
_hosts_to_reset: set[str] = set()


def execute(channel: Channel, script: Script) -> Reply:
    """Run a PowerShell script on the channel's host, and return its reply.

    No connection is kept for the next script, which may come after a long trial. Windows drops a socket that was idle
    for two minutes, and winrm and psrp do not recover from that. Nor could they then end their shell on the host, which
    would hold its memory for hours.
    """
    if not channel.is_windows:
        raise LabError(
            f"{channel.host} runs Windows, but Ansible would give it a POSIX shell. Set its ansible_connection to "
            "winrm or psrp, or with ssh its ansible_shell_type to powershell or cmd."
        )
    needs_reset = channel.host in _hosts_to_reset
    _hosts_to_reset.add(channel.host)
    try:
        if needs_reset:
            channel.reset()
        stdout, stderr = channel.run(COMMAND, base64.b64encode(script.text.encode()) + b"\n")
    except Exception as error:
        # winrm and psrp pass on the errors of several libraries, which share no other base class.
        raise Unreachable(last_lines(str(error)) or type(error).__name__) from None
    reply = read_reply(stdout, stderr)
    # The script has run, so its reply counts even if the connection breaks now.
    with suppress(Exception):
        channel.close()
        _hosts_to_reset.remove(channel.host)
    return reply
