# Virtual machines and their power.

function Assert-FakeService {
    if ($State.features['Hyper-V'] -ne 'Installed') { throw 'The Hyper-V role is not installed on this host.' }
}

function Get-FakeMachine([string] $Id, [string[]] $AllowedStates) {
    $machine = $State.machines | Where-Object Id -EQ $Id
    if (-not $machine) { throw "Hyper-V was unable to find the virtual machine $Id." }
    if ($AllowedStates -and $machine.State -notin $AllowedStates) { throw "The operation cannot be performed in the state $($machine.State)." }
    $machine
}

function ConvertTo-FakeVM($Machine) {
    $properties = @{}
    foreach ($name in 'Id', 'Name', 'Notes', 'Path', 'State', 'Generation') { $properties[$name] = $Machine[$name] }
    New-FakeObject VirtualMachine $properties
}

# guest.py then starts or stops the guest's sshd.
function Set-FakePower($Machine, [string] $To) {
    $Machine.State = $To
    Save-FakeState
}

function Get-VMHost {
    [CmdletBinding()] param()
    Assert-FakeService
    [pscustomobject] @{ LogicalProcessorCount = $State.cpus }
}

function Get-VM {
    [CmdletBinding()] param()
    Assert-FakeService
    foreach ($machine in $State.machines) { ConvertTo-FakeVM $machine }
}

function New-VM {
    [CmdletBinding(PositionalBinding = $false)]
    param([string] $Name, [string] $Path, [ValidateSet(1, 2)] [int16] $Generation = 1, [switch] $NoVHD, [long] $MemoryStartupBytes)
    Start-FakeChange
    $null = [IO.Directory]::CreateDirectory((Get-FakeNativePath "$Path\$Name\Virtual Machines"))
    # With the defaults that would spoil a measurement or a boot.
    $machine = @{
        Id = "$(New-Guid)"; Name = $Name; Notes = ''; Path = "$Path\$Name"; State = 'Off'; Generation = $Generation
        Cpus = 1; CpuLimit = 100; Memory = $MemoryStartupBytes; IsDynamic = $true; HasTimeSync = $true
        Mac = '000000000000'; SwitchId = $null; Bandwidth = 0; CheckpointType = 'Production'; Kvp = @{}
        SecureBoot = 'On'; Template = 'MicrosoftWindows'; FirstBoot = 'NetworkAdapter'; Drives = @()
    }
    if ($Generation -eq 1) { $machine.Drives += @{ Kind = 'Dvd'; Slot = 'IDE 1 0'; Path = $null } }
    $State.machines += $machine
    Save-FakeState
    ConvertTo-FakeVM $machine
}

function Set-VM {
    [CmdletBinding(PositionalBinding = $false)]
    param(
        [Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM,
        [string] $Notes,
        [ValidateSet('Disabled', 'Production', 'ProductionOnly', 'Standard')] [string] $CheckpointType,
        [ValidateSet('Nothing', 'StartIfRunning', 'Start')] [string] $AutomaticStartAction,
        [ValidateSet('TurnOff', 'Save', 'ShutDown')] [string] $AutomaticStopAction
    )
    Start-FakeChange
    $machine = Get-FakeMachine $VM.Id Off
    foreach ($name in $PSBoundParameters.Keys -ne 'VM') { $machine[$name] = $PSBoundParameters[$name] }
    Save-FakeState
}

function Remove-VM {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM, [switch] $Force)
    Start-FakeChange
    if (-not $Force) { throw 'It would ask for confirmation.' }
    $null = Get-FakeMachine $VM.Id Off, Saved
    $State.machines = @($State.machines | Where-Object Id -NE $VM.Id)
    Save-FakeState
}

function Start-VM {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM)
    Start-FakeChange
    $machine = Get-FakeMachine $VM.Id Off, Saved
    if ($machine.Memory -gt (Get-FakeFreeMemory)) { throw 'Not enough memory in the system to start the virtual machine.' }
    foreach ($drive in $machine.Drives | Where-Object Path) {
        Assert-FakeFile $drive.Path
        if ($drive.Kind -eq 'Disk' -and ($parent = (Read-FakeDisk $drive.Path).ParentPath)) { Assert-FakeFile $parent }
    }
    Set-FakePower $machine Running
}

function Stop-VM {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM, [switch] $TurnOff, [switch] $Force)
    if (-not $TurnOff -and $State.is_deaf) { throw 'The shutdown integration service is unavailable.' }
    Start-FakeChange
    if (-not $Force) { throw 'It would ask for confirmation.' }
    $machine = Get-FakeMachine $VM.Id $(if ($TurnOff) { 'Running', 'Paused', 'PausedCritical' } else { 'Running' })
    $machine.WasTurnedOff = [bool] $TurnOff
    Set-FakePower $machine Off
}

function Suspend-VM {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM)
    Start-FakeChange
    Set-FakePower (Get-FakeMachine $VM.Id Running) Paused
}

function Resume-VM {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM)
    Start-FakeChange
    Set-FakePower (Get-FakeMachine $VM.Id Paused) Running
}

function Save-VM {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM)
    Start-FakeChange
    Set-FakePower (Get-FakeMachine $VM.Id Running, Paused) Saved
}

function Remove-VMSavedState {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM)
    Start-FakeChange
    Set-FakePower (Get-FakeMachine $VM.Id Saved) Off
}
