# Copyright: The layercost.lab maintainers
# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)

from __future__ import annotations

DOCUMENTATION = r"""
name: brief
type: stdout
short_description: Show only changes, warnings and failures
description:
  - Hides the tasks that changed nothing, so that the plan, the progress and the report stand out. C(make run) uses it.
  - Unlike C(display_ok_hosts = false), it still shows the warnings of tasks that changed nothing.
author: The layercost.lab maintainers (!UNKNOWN)
version_added: 0.1.0
extends_documentation_fragment:
  - ansible.builtin.default_callback
  - ansible.builtin.result_format_callback
"""

from typing import Any

from ansible.plugins.callback.default import CallbackModule as DefaultCallback


class CallbackModule(DefaultCallback):
    """Ansible's default output, without unchanged and skipped tasks, includes, and plays that show nothing."""

    CALLBACK_NAME = "layercost.lab.brief"

    def set_options(self, *args: Any, **kwargs: Any) -> None:
        super().set_options(*args, **kwargs)
        self.set_option("display_ok_hosts", False)
        self.set_option("display_skipped_hosts", False)
        self.set_option("result_format", "yaml")

    def v2_runner_on_ok(self, result: Any) -> None:
        if result.is_changed():
            super().v2_runner_on_ok(result)
        else:
            self._handle_warnings_and_exception(result)

    def v2_playbook_on_play_start(self, play: Any) -> None:
        """Hold back a play's banner until one of its tasks has something to show."""
        self._play = play
        self._is_announced = False

    def _print_task_banner(self, task: Any) -> None:
        if not self._is_announced:
            super().v2_playbook_on_play_start(self._play)
            self._is_announced = True
        super()._print_task_banner(task)

    def v2_playbook_on_no_hosts_matched(self) -> None:
        pass

    def v2_playbook_on_include(self, included_file: Any) -> None:
        pass
