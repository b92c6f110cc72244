# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: sudo
short_description: Become root with sudo or sudo-rs
description:
  - Works like P(ansible.builtin.sudo#become) and takes the same settings, but also knows sudo-rs, which is the C(sudo)
    of Ubuntu 25.10 and later. Before release 2.22, ansible-core does not recognize its prompt for a password.
  - The collection's playbooks use it unless you have chosen another method. In a playbook of your own, set
    C(become_method) to C(layercost.lab.sudo).
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
options:
  become_user:
    description: The user to run the task as.
    default: root
    keyword: [{name: become_user}]
    vars: [{name: ansible_become_user}, {name: ansible_sudo_user}]
    env: [{name: ANSIBLE_BECOME_USER}, {name: ANSIBLE_SUDO_USER}]
    ini: [{section: privilege_escalation, key: become_user}, {section: sudo_become_plugin, key: user}]
  become_exe:
    description: The program to call. Without it, that is C(sudo), or C(sudo-rs) on a host that has only that.
    keyword: [{name: become_exe}]
    vars: [{name: ansible_become_exe}, {name: ansible_sudo_exe}]
    env: [{name: ANSIBLE_BECOME_EXE}, {name: ANSIBLE_SUDO_EXE}]
    ini: [{section: privilege_escalation, key: become_exe}, {section: sudo_become_plugin, key: executable}]
  become_flags:
    description: That program's options.
    default: -H -S -n
    keyword: [{name: become_flags}]
    vars: [{name: ansible_become_flags}, {name: ansible_sudo_flags}]
    env: [{name: ANSIBLE_BECOME_FLAGS}, {name: ANSIBLE_SUDO_FLAGS}]
    ini: [{section: privilege_escalation, key: become_flags}, {section: sudo_become_plugin, key: flags}]
  become_pass:
    description: The password, if the program asks for one.
    vars: [{name: ansible_become_password}, {name: ansible_become_pass}, {name: ansible_sudo_pass}]
    env: [{name: ANSIBLE_BECOME_PASS}, {name: ANSIBLE_SUDO_PASS}]
    ini: [{section: sudo_become_plugin, key: password}]
  sudo_chdir:
    description: A directory to enter before the program is called.
    type: string
    vars: [{name: ansible_sudo_chdir}]
    env: [{name: ANSIBLE_SUDO_CHDIR}]
    ini: [{section: sudo_become_plugin, key: chdir}]
"""

import re
from typing import Any

from ansible.plugins.become import sudo

# Debian's package sudo-rs has no command `sudo`. The choice runs in sh, since the login shell may be of another kind.
EITHER_SUDO = """/bin/sh -c 'exec "$(command -v sudo || command -v sudo-rs || echo sudo)" "$@"' sh"""


class BecomeModule(sudo.BecomeModule):
    """Ansible's sudo, with the name, the prompt and the messages of sudo-rs."""

    fail = (*sudo.BecomeModule.fail, "Authentication failed, try again.")
    missing = (*sudo.BecomeModule.missing, "interactive authentication is required")

    def get_option(self, option: str, hostvars: Any = None, playcontext: Any = None) -> Any:
        value = super().get_option(option, hostvars=hostvars, playcontext=playcontext)
        if option == "become_exe" and not value:
            return EITHER_SUDO
        return value

    def check_password_prompt(self, b_output: bytes) -> bool:
        return bool(super().check_password_prompt(self._with_plain_prompt(b_output)))

    def strip_become_prompt(self, data: bytes) -> bytes:
        return bytes(super().strip_become_prompt(self._with_plain_prompt(data)))

    def _with_plain_prompt(self, output: bytes) -> bytes:
        """Return the output with the prompt as sudo would have written it.

        sudo-rs writes `[sudo: PROMPT] Password: `, whose last word is PAM's and may be in any language.
        """
        prompt: bytes = self.prompt.encode()
        return re.sub(rb"\[sudo: (" + re.escape(prompt) + rb")\][^\r\n:]*:?", rb"\1", output)
