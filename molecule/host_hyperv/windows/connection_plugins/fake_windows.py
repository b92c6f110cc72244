"""Ansible's way to the fake Windows host, in place of winrm."""

import shutil

from ansible.errors import AnsibleConnectionFailure
from ansible.plugins.connection import ConnectionBase
from ansible_collections.layercost.lab.molecule.host_hyperv.windows.machine import Windows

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


class Connection(ConnectionBase):
    transport = "fake_windows"
    # As winrm and psrp have them.
    module_implementation_preferences = (".ps1", ".exe", "")
    allow_executable = False
    always_pipeline_modules = True
    has_pipelining = True
    _shell_type = "powershell"

    def _connect(self):
        return self

    def exec_command(self, cmd, in_data=None, sudoable=True):
        windows = Windows(self.get_option("root"))
        if not windows.root.exists():
            raise AnsibleConnectionFailure("The host does not answer.")
        return windows.run(cmd, in_data)

    def put_file(self, in_path, out_path):
        shutil.copyfile(in_path, Windows(self.get_option("root")).path(out_path))

    def fetch_file(self, in_path, out_path):
        raise NotImplementedError

    def is_pipelining_enabled(self, wrap_async=False):
        return True

    def reset(self):
        pass

    def close(self):
        pass
