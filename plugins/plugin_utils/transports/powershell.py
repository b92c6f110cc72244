"""Windows PowerShell, over winrm, psrp or ssh."""

from __future__ import annotations

import base64
from typing import TYPE_CHECKING

from ..errors import LabError
from ..remote import Reply, Script, read_reply

if TYPE_CHECKING:
    from ..adapter import HostAction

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
    # The play's `become` is meant for its Linux hosts.
    result = action._low_level_execute_command(COMMAND, in_data=text, sudoable=False)
    return read_reply(result["stdout"], result["stderr"])
