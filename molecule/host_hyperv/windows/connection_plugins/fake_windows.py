"""Ansible's way to the fake Windows host, in place of winrm."""

import math
import shutil
import time

from ansible.errors import AnsibleConnectionFailure
from ansible.plugins.connection import ConnectionBase
from ansible_collections.layercost.lab.molecule.host_hyperv.windows.machine import CONNECTION_BROKE, Windows

DOCUMENTATION = """
name: fake_windows
short_description: Run commands on a fake Windows host
description: For the tests.
author: The layercost.lab maintainers (!UNKNOWN)
options:
  root:
    description: The directory of its state and its drives.
    vars: [{name: fake_windows_root}]
"""
# Windows waits two minutes. This is shorter than a trial of tests/test_dual_boot.py.
IDLE_SECONDS = 10


class TransportError(Exception):
    """As those of pypsrp and pywinrm, it is no OSError and no AnsibleError."""


class Connection(ConnectionBase):
    transport = "fake_windows"
    # As winrm and psrp have them.
    module_implementation_preferences = (".ps1", ".exe", "")
    allow_executable = False
    always_pipeline_modules = True
    has_pipelining = True
    _shell_type = "powershell"
    # When Windows drops the open socket. Every request fails from then on, until a reset.
    _dropped_at = math.inf

    def _connect(self):
        return self

    def exec_command(self, cmd, in_data=None, sudoable=True):
        windows = Windows(self.get_option("root"))
        if not windows.root.exists():
            raise AnsibleConnectionFailure("The host does not answer.")
        self._check_socket()
        status, stdout, stderr = windows.run(cmd, in_data)
        self._dropped_at = time.monotonic() + IDLE_SECONDS
        if status == CONNECTION_BROKE:
            self._dropped_at = -math.inf
        self._check_socket()
        return status, stdout, stderr

    def put_file(self, in_path, out_path):
        shutil.copyfile(in_path, Windows(self.get_option("root")).path(out_path))

    def fetch_file(self, in_path, out_path):
        raise NotImplementedError

    def is_pipelining_enabled(self, wrap_async=False):
        return True

    def reset(self):
        self._dropped_at = math.inf

    def close(self):
        self._check_socket()
        self.reset()

    def _check_socket(self):
        if time.monotonic() > self._dropped_at:
            raise TransportError("Bad HTTP response returned from the server. Code: 400")
