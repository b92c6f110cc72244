"""The parts of the ESXi dispatcher that need no server. The scenario host_esxi tests the rest."""

from types import SimpleNamespace

import pytest
from ansible_collections.layercost.lab.plugins.plugin_utils.actions.base import ActionChannel
from ansible_collections.layercost.lab.plugins.plugin_utils.common.errors import LabError
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.esxi import transport
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.esxi.vsphere import api, dispatcher
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.esxi.vsphere.store import DatastoreFiles, split
from ansible_collections.layercost.lab.plugins.plugin_utils.remote.script import Script
from pyVmomi import vim, vmodl


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (vim.fault.RestrictedVersion(msg="Prohibited."), api.FREE_LICENCE),
        (vim.fault.FileLocked(), "It gave no reason (FileLocked)."),
        (
            vim.fault.NoPermission(msg="Denied.", privilegeId="VApp.Import"),
            "Denied (NoPermission). Give host_esxi_user the privilege VApp.Import.",
        ),
        (
            vim.fault.GenericVmConfigFault(
                msg="Failed.", faultMessage=[vmodl.LocalizableMessage(message=text) for text in ("Failed.", "No room.")]
            ),
            "Failed. No room (GenericVmConfigFault).",
        ),
    ],
)
def test_a_fault_is_told_with_what_was_tried(fault, message):
    with pytest.raises(LabError) as raised, api.attempt_to("start vm"):
        raise fault
    assert str(raised.value) == f"Cannot start vm: {message}"


def test_a_task_is_awaited_until_it_ends():
    class Task:
        states = iter(["queued", "running", "success"])

        @property
        def info(self):
            return SimpleNamespace(state=(state := next(self.states)), result=state)

    assert api.wait_for_task(Task()) == "success"


def test_without_pyvmomi_the_remedy_is_named(monkeypatch):
    monkeypatch.setattr(api, "vim", None)
    with pytest.raises(LabError, match="-m pip install pyvmomi"):
        api.require()


@pytest.mark.parametrize("variables", [{}, {"host_esxi_password": ""}, {"host_esxi_password": 31415}])
def test_no_login_is_tried_without_a_password_that_is_text(variables, monkeypatch):
    monkeypatch.setattr(dispatcher, "dispatch", lambda *__: pytest.fail("It logged in."))
    action = SimpleNamespace(task_vars={"hostvars": {"esxi1": variables}})
    (error,) = transport.execute(ActionChannel(action, "esxi1"), Script("{}", 1)).errors
    assert error.startswith("inventory host esxi1, host_esxi_password: set this")
    assert "31415" not in error


def test_a_datastores_name_may_hold_brackets():
    assert split("[fast [1] disk] pool/data.vmdk") == ("fast [1] disk", "pool/data.vmdk")


@pytest.mark.parametrize("domain", ["", "theirs", "layercost-a/../..", "lease"])
def test_only_a_guests_name_gives_a_directory(domain):
    with pytest.raises(LabError, match="is not the name of one of the lab's guests"):
        DatastoreFiles(None).directory_of(domain)
