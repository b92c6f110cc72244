"""Windows PowerShell, over winrm, psrp or ssh."""

from __future__ import annotations

import base64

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


def execute(channel: Channel, script: Script) -> Reply:
    """Run a PowerShell script on the channel's host, and return its reply."""
    if not channel.is_windows:
        raise LabError(
            f"{channel.host} runs Windows, but Ansible would give it a POSIX shell. Set its ansible_connection to "
            "winrm or psrp, or with ssh its ansible_shell_type to powershell or cmd."
        )
    try:
        stdout, stderr = channel.run(COMMAND, base64.b64encode(script.text.encode()) + b"\n")
    except OSError as error:
        # winrm and psrp pass on their HTTP library's error if the connection breaks during a command.
        raise Unreachable(last_lines(str(error))) from None
    return read_reply(stdout, stderr)
