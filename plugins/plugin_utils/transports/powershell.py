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


def execute(action: HostAction, host: str, script: Script) -> Reply:
    shell = action._connection._shell
    if not getattr(shell, "_IS_WINDOWS", False):
        raise LabError(
            f"{host} runs Windows, but Ansible would give it a POSIX shell. Set its ansible_connection to winrm or "
            "psrp, or with ssh its ansible_shell_type to powershell or cmd."
        )
    command = shell._encode_script(BOOTSTRAP, strict_mode=False, preserve_rc=False)
    text = base64.b64encode(script.text.encode()) + b"\n"
    # The play's `become` is meant for its Linux hosts.
    result = action._low_level_execute_command(command, in_data=text, sudoable=False)
    return read_reply(result["stdout"], result["stderr"])
