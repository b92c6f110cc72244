# A Windows Server with Hyper-V, as far as the lab's scripts can tell. Its state is a JSON file in $env:FAKE_WINDOWS,
# and its drives are directories there. Each cmdlet has only the parameters that are used, and PowerShell's own
# binding refuses any other, a wrong value or a wrong set. tests/test_scripts.py checks them against the reference.
# Like Windows' own modules, it sets no $ErrorActionPreference. So it sees the global one, and never its caller's.

$Root = $env:FAKE_WINDOWS
$State = ConvertFrom-Json -AsHashtable -InputObject ([IO.File]::ReadAllText("$Root/state.json"))
$env:ProgramData = 'C:\ProgramData'
foreach ($letter in 'C', 'D', 'HKLM') { $null = New-PSDrive -Name $letter -PSProvider FileSystem -Root "$Root/$letter" -Scope Global }

# Each cmdlet that changes something begins with this. A test can have one fail, or the connection break there.
function Start-FakeChange {
    $name = (Get-Variable -Name MyInvocation -Scope 1 -ValueOnly).MyCommand.Name
    if ($State.failing -contains $name) { throw "$name failed, as the test wished." }
    if ($State.fatal -contains $name) { Stop-FakeConnection }
    $State.changes += $name
}

# Exits with machine.py's CONNECTION_BROKE.
function Stop-FakeConnection {
    [Environment]::Exit(104)
}

function Save-FakeState {
    [IO.File]::WriteAllText("$Root/state.json", (ConvertTo-Json -InputObject $State -Depth 9))
}

function New-FakeObject([string] $Type, [Collections.IDictionary] $Properties) {
    $copy = @{ PSTypeName = $Type }
    foreach ($name in $Properties.Keys) { $copy[$name] = $Properties[$name] }
    [pscustomobject] $copy
}

function Get-FakeNativePath([string] $Path) {
    if ($Path -notmatch '^[CD]:\\[^/<>:"|?*]*$') { throw "'$Path' is no path on this Windows." }
    "$Root/$($Path[0])" + $Path.Substring(2).Replace('\', '/')
}

$withHyperV = 'Machines', 'Devices', 'Disks', 'Switches'
$files = @('System', 'Network') + $(if ($State.features['Hyper-V-PowerShell'] -eq 'Installed') { $withHyperV })
foreach ($file in $files) { if ($file) { . "$PSScriptRoot/$file.ps1" } }
