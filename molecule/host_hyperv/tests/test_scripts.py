"""What running under PowerShell 7 against a fake cannot show: that the scripts suit 5.1, and that the fake is true."""

import base64
import json
from pathlib import Path

import pytest
from ansible_collections.layercost.lab.molecule.host_hyperv.windows.machine import OWNERS_MACHINE, PREFIX, Windows
from ansible_collections.layercost.lab.plugins.plugin_utils.providers.hyperv.driver import SCRIPTS

REFERENCE = Path(__file__).resolve().parents[4] / "shared/platforms/hyperv-cmdlets.json"
ONLY_IN_7 = {"QuestionMark", "QuestionQuestion", "QuestionQuestionEquals", "QuestionDot", "QuestionLBracket"}
ONLY_IN_7 |= {"AndAnd", "OrOr", "Clean"}
# Those of PowerShell's own commands that the scripts may use, with parameters that 5.1 has.
IN_5_1 = {
    "ConvertFrom-Json": {"InputObject"},
    "ConvertTo-Json": {"InputObject", "Depth", "Compress"},
    "Copy-Item": {"LiteralPath", "Destination"},
    "ForEach-Object": set(),
    "Get-ChildItem": {"LiteralPath", "Force", "Directory", "Filter"},
    "Get-Command": {"Name", "ErrorAction"},
    "Get-FileHash": {"LiteralPath", "Algorithm"},
    "Move-Item": {"LiteralPath", "Destination"},
    "New-Object": {"ArgumentList"},
    "Select-Object": {"First", "Last"},
    "Set-StrictMode": {"Version"},
    "Sort-Object": {"Property"},
    "Start-Sleep": {"Seconds", "Milliseconds"},
    "Test-Path": {"LiteralPath"},
    "Where-Object": set(),
    "icacls.exe": set(),
    "powercfg.exe": set(),
}
NOT_IN_REFERENCE = {
    *("Suspend-VM", "Resume-VM", "Save-VM", "Remove-VMSavedState", "Remove-VMHardDiskDrive"),
    *("Disable-VMIntegrationService", "Disconnect-VMNetworkAdapter", "Get-NetTCPConnection"),
    *("Get-NetFirewallRule", "New-NetFirewallRule", "Remove-NetFirewallRule"),
    *("Get-CimInstance", "Invoke-CimMethod", "Remove-Item"),
}


def as_command(script):
    return PREFIX + base64.b64encode(script.encode("utf-16-le")).decode()


@pytest.fixture(scope="module")
def powershell(tmp_path_factory):
    windows = Windows(tmp_path_factory.mktemp("windows")).install()

    def run(script):
        __, stdout, stderr = windows.run(as_command(script))
        assert not stderr, stderr.decode()
        return stdout.decode()

    return run


@pytest.fixture(scope="module")
def found(powershell):
    return json.loads(powershell(f"& '{Path(__file__).with_name('inspect.ps1')}' '{SCRIPTS}'"))


def test_the_scripts_have_only_the_syntax_of_5_1(found):
    assert len(found["files"]) == len(list(SCRIPTS.iterdir()))
    for file in found["files"]:
        assert (file["errors"], ONLY_IN_7 & set(file["tokens"])) == ([], set())


def test_each_command_is_ours_or_the_fakes_or_known_to_be_in_5_1(found):
    ours = [name for file in found["files"] for name in file["functions"]]
    known = IN_5_1 | {name: {*fake["parameters"], "ErrorAction"} for name, fake in found["fakes"].items()}
    assert len(set(ours) - set(known)) == len(ours)
    for command in (command for file in found["files"] for command in file["commands"] if command["name"] not in ours):
        assert set(command["parameters"]) <= known[command["name"]], command


@pytest.mark.skipif(not REFERENCE.exists(), reason="There is no table of the true cmdlets beside the checkout.")
def test_the_fake_accepts_nothing_that_server_2016_does_not(found):
    reference = json.loads(REFERENCE.read_text())["cmdlets"]
    assert set(found["fakes"]) - set(reference) == NOT_IN_REFERENCE
    for name in set(found["fakes"]) & set(reference):
        fake, true = found["fakes"][name], reference[name]
        for parameter, accepted in fake["parameters"].items():
            documented, where = true["parameters"][parameter], f"{name} -{parameter}"
            assert "not_documented_for" not in documented, where
            if "values" in documented:
                assert accepted["values"] and set(accepted["values"]) <= set(map(str, documented["values"])), where
            elif documented["type"] not in ("Feature[]", "VMComponentObject"):
                assert accepted["type"] == documented["type"].removeprefix("System.").removesuffix("Base"), where
        for own in fake["sets"]:
            assert any(
                set(legal["required"]) <= set(own["required"])
                and set(own["all"]) <= {*legal["required"], *legal["optional"]}
                for legal in true["parameter_sets"]
            ), f"{name} {own}"


def test_the_fake_refuses_what_windows_would(powershell):
    wrong = {
        "Set-VM -VM (Get-VM) -AutomaticCheckpointsEnabled $false": "NamedParameterNotFound",
        "New-VMSwitch -Name a -SwitchType External": "ParameterArgumentValidationError",
        "New-VMSwitch -Name a -SwitchType Internal -AllowManagementOS $true": "AmbiguousParameterSet",
        "New-VHD -Path a -Fixed -SizeBytes 1 -ParentPath b": "AmbiguousParameterSet",
        "Start-VM -VM layercost-theirs": "MismatchedPSTypeName",
        "Set-VMProcessor -VM (Get-VM) -Count 1": "The operation cannot be performed in the state Running.",
    }
    script = "\n".join(f"try {{ {command}; 'accepted' }} catch {{ $_.FullyQualifiedErrorId }}" for command in wrong)
    assert [line.partition(",")[0] for line in powershell(script).splitlines()] == list(wrong.values())


def test_the_fake_gives_generation_1_at_most_64_processors(new_windows):
    windows = new_windows(cpus=80, machines=[OWNERS_MACHINE | {"State": "Off", "Generation": 1}])
    script = "64, 65 | ForEach-Object { Set-VMProcessor -VM (Get-VM) -Count $_ }"
    __, __, stderr = windows.run(as_command(script))
    assert b"at most 64" in stderr and windows.machine("theirs")["Cpus"] == 64


def test_the_fakes_network_commands_ignore_their_callers_preference(new_windows):
    script = "& { $ErrorActionPreference = 'Stop'; New-NetNat -Name a; 'went on' }"
    __, stdout, stderr = new_windows(failing=["New-NetNat"]).run(as_command(script))
    assert stdout.strip() == b"went on" and b"New-NetNat failed" in stderr


@pytest.mark.parametrize("link", ["pool", "pool/guest/link"])
def test_a_removal_stops_at_a_link(powershell, tmp_path, link):
    (tmp_path / "theirs").mkdir()
    (tmp_path / link).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / link).symlink_to(tmp_path / "theirs")
    printed = powershell(f". '{SCRIPTS}/files.ps1'; try {{ Remove-Path '{tmp_path}/pool' }} catch {{ \"$_\" }}")
    assert f"Refusing to delete {tmp_path / link}: it is a link" in printed
    assert (tmp_path / link).exists()
