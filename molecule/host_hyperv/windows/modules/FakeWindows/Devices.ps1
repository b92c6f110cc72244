# A machine's processors, memory, firmware and services.

function Get-VMProcessor {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM)
    $machine = Get-FakeMachine $VM.Id
    [pscustomobject] @{ Count = $machine.Cpus; Maximum = $machine.CpuLimit }
}

function Set-VMProcessor {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM, [long] $Count, [long] $Maximum)
    Start-FakeChange
    $machine = Get-FakeMachine $VM.Id Off
    if ($Count -gt $State.cpus) { throw 'The number of virtual processors exceeds that of the logical ones.' }
    if ($machine.Generation -eq 1 -and $Count -gt 64) { throw 'Generation 1 takes at most 64 virtual processors.' }
    $machine.Cpus, $machine.CpuLimit = $Count, $Maximum
    Save-FakeState
}

function Get-VMMemory {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM)
    $machine = Get-FakeMachine $VM.Id
    [pscustomobject] @{ Startup = $machine.Memory; DynamicMemoryEnabled = $machine.IsDynamic }
}

function Set-VMMemory {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM, [bool] $DynamicMemoryEnabled, [long] $StartupBytes)
    Start-FakeChange
    if ($StartupBytes % 2MB) { throw 'Invalid startup memory amount: it is not properly aligned.' }
    $machine = Get-FakeMachine $VM.Id Off
    $machine.Memory, $machine.IsDynamic = $StartupBytes, $DynamicMemoryEnabled
    Save-FakeState
}

function Get-FakeOfGeneration([string] $Id, [int] $Generation, [string[]] $AllowedStates) {
    $machine = Get-FakeMachine $Id $AllowedStates
    if ($machine.Generation -ne $Generation) { throw "This is only for a virtual machine of generation $Generation." }
    $machine
}

function Get-VMFirmware {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM)
    $machine = Get-FakeOfGeneration $VM.Id 2
    [pscustomobject] @{ SecureBoot = $machine.SecureBoot; SecureBootTemplate = $machine.Template }
}

function Set-VMFirmware {
    [CmdletBinding(PositionalBinding = $false)]
    param(
        [Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM,
        [ValidateSet('On', 'Off')] [string] $EnableSecureBoot,
        [ValidateSet('MicrosoftWindows', 'MicrosoftUEFICertificateAuthority')] [string] $SecureBootTemplate,
        [PSTypeName('HardDiskDrive')] $FirstBootDevice
    )
    Start-FakeChange
    $machine = Get-FakeOfGeneration $VM.Id 2 Off
    if ($EnableSecureBoot) { $machine.SecureBoot = $EnableSecureBoot }
    if ($SecureBootTemplate) { $machine.Template = $SecureBootTemplate }
    if ($FirstBootDevice) { $machine.FirstBoot = $FirstBootDevice.Slot }
    Save-FakeState
}

function Set-VMBios {
    [CmdletBinding(PositionalBinding = $false)]
    param(
        [Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM,
        [ValidateSet('Floppy', 'CD', 'IDE', 'LegacyNetworkAdapter')] [ValidateCount(4, 4)] [string[]] $StartupOrder
    )
    Start-FakeChange
    (Get-FakeOfGeneration $VM.Id 1 Off).FirstBoot = $StartupOrder[0]
    Save-FakeState
}

function Set-VMComPort {
    [CmdletBinding(PositionalBinding = $false)]
    param(
        [Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM,
        [Parameter(Mandatory)] [ValidateRange(1, 2)] [int] $Number,
        [string] $Path
    )
    Start-FakeChange
    (Get-FakeMachine $VM.Id).Pipe = $Path
    Save-FakeState
}

function Get-VMIntegrationService {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM)
    $prefix = "Microsoft:$($VM.Id)"
    # As a German Windows names them.
    New-FakeObject VMIntegrationComponent @{
        VMId = $VM.Id; Id = "$prefix\9F8233AC-BE49-4C79-8EE3-E7E1985B2077"; Name = 'Herunterfahren'; Enabled = $true
    }
    New-FakeObject VMIntegrationComponent @{
        VMId = $VM.Id; Id = "$prefix\2497F4DE-E9FA-4204-80E4-4B75C46419C0"; Name = 'Zeitsynchronisierung'
        Enabled = (Get-FakeMachine $VM.Id).HasTimeSync
    }
}

function Disable-VMIntegrationService {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VMIntegrationComponent')] [object[]] $VMIntegrationService)
    Start-FakeChange
    if (@($VMIntegrationService.Name) -ne 'Zeitsynchronisierung') { throw 'The guest needs that service.' }
    (Get-FakeMachine $VMIntegrationService.VMId).HasTimeSync = $false
    Save-FakeState
}
