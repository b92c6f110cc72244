"""Windows PowerShell, over winrm, psrp or ssh."""

from __future__ import annotations

import base64
from typing import TYPE_CHECKING

from ...common.errors import LabError
from ...remote.script import Reply, Script, Unreachable, last_lines, read_reply

if TYPE_CHECKING:
    from ...actions.base import HostAction

# A command line holds 8,191 characters and shows in the process list, so the script comes on standard input.
# As base64, it passes every code page unchanged. psrp has no console.
BOOTSTRAP = """
try { [Console]::OutputEncoding = New-Object Text.UTF8Encoding } catch { }
& ([ScriptBlock]::Create([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String(@($input) -join ''))))
"""
# The connections know this form, and do not wrap it in another PowerShell.
COMMAND = "PowerShell -NoProfile -NonInteractive -ExecutionPolicy Unrestricted -EncodedCommand " + (
    base64.b64encode(BOOTSTRAP.encode("utf-16-le")).decode()
)


def execute(action: HostAction, host: str, script: Script) -> Reply:
    if not getattr(action._connection._shell, "_IS_WINDOWS", False):
        raise LabError(
            f"{host} runs Windows, but Ansible would give it a POSIX shell. Set its ansible_connection to winrm or "
            "psrp, or with ssh its ansible_shell_type to powershell or cmd."
        )
    text = base64.b64encode(script.text.encode()) + b"\n"
    try:
        # The play's `become` is meant for its Linux hosts.
        result = action._low_level_execute_command(COMMAND, in_data=text, sudoable=False)
    except OSError as error:
        # winrm and psrp pass on their HTTP library's error if the connection breaks during a command.
        raise Unreachable(last_lines(str(error))) from None
    return read_reply(result["stdout"], result["stderr"])
