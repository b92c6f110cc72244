# Virtual switches, and the machines' adapters.

function Get-VMSwitch {
    [CmdletBinding()] param()
    Assert-FakeService
    foreach ($each in $State.switches) { New-FakeObject VMSwitch $each }
}

function New-VMSwitch {
    [CmdletBinding(PositionalBinding = $false)]
    param(
        [Parameter(Mandatory)] [string] $Name,
        [string] $Notes,
        [Parameter(Mandatory, ParameterSetName = 'Type')] [ValidateSet('Internal', 'Private')] [string] $SwitchType,
        [Parameter(Mandatory, ParameterSetName = 'Adapter')] [string[]] $NetAdapterInterfaceDescription,
        [Parameter(ParameterSetName = 'Adapter')] [bool] $AllowManagementOS
    )
    Start-FakeChange
    $new = @{ Id = "$(New-Guid)"; Name = $Name; Notes = $Notes; SwitchType = $SwitchType; NetAdapterInterfaceDescription = $null }
    if ($NetAdapterInterfaceDescription) {
        $adapter = $NetAdapterInterfaceDescription[0]
        if ($adapter -notin $State.adapters.InterfaceDescription) { throw 'No such adapter.' }
        if ($adapter -in $State.switches.NetAdapterInterfaceDescription) { throw 'The adapter is already bound.' }
        if (-not $AllowManagementOS) { throw 'The host would lose its network.' }
        $new.SwitchType = 'External'
        $new.NetAdapterInterfaceDescription = $adapter
    }
    else {
        $State.addresses += @{ IPAddress = '169.254.7.7'; PrefixLength = 16; InterfaceAlias = "vEthernet ($Name)"; PrefixOrigin = 'WellKnown' }
    }
    $State.switches += $new
    Save-FakeState
    # Binding the adapter breaks the connection that asked for it.
    if ($NetAdapterInterfaceDescription) { Stop-FakeConnection }
}

function Remove-VMSwitch {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VMSwitch')] [object[]] $VMSwitch, [switch] $Force)
    Start-FakeChange
    if (-not $Force) { throw 'It would ask for confirmation.' }
    if ($State.machines | Where-Object { $_.SwitchId -eq $VMSwitch.Id -and $_.State -ne 'Off' }) { throw 'The switch is in use.' }
    $State.switches = @($State.switches | Where-Object Id -NE $VMSwitch.Id)
    $State.addresses = @($State.addresses | Where-Object InterfaceAlias -NE "vEthernet ($($VMSwitch.Name))")
    Save-FakeState
}

function Get-VMNetworkAdapter {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM)
    $machine = Get-FakeMachine $VM.Id
    $limit = if ($machine.Bandwidth) { [pscustomobject] @{ MaximumBandwidth = $machine.Bandwidth } }
    New-FakeObject VMNetworkAdapter @{
        VMId = $machine.Id; MacAddress = $machine.Mac; SwitchId = $machine.SwitchId; IsLegacy = $false; BandwidthSetting = $limit
    }
}

function Set-VMNetworkAdapter {
    [CmdletBinding(PositionalBinding = $false)]
    param(
        [Parameter(Mandatory)] [PSTypeName('VMNetworkAdapter')] $VMNetworkAdapter,
        [ValidatePattern('^[0-9A-F]{12}$')] [string] $StaticMacAddress,
        [long] $MaximumBandwidth
    )
    Start-FakeChange
    if ($StaticMacAddress) { (Get-FakeMachine $VMNetworkAdapter.VMId Off).Mac = $StaticMacAddress.ToUpper() }
    if ($PSBoundParameters.ContainsKey('MaximumBandwidth')) { (Get-FakeMachine $VMNetworkAdapter.VMId).Bandwidth = $MaximumBandwidth }
    Save-FakeState
}

function Connect-VMNetworkAdapter {
    [CmdletBinding(PositionalBinding = $false)]
    param(
        [Parameter(Mandatory)] [PSTypeName('VMNetworkAdapter')] [object[]] $VMNetworkAdapter,
        [Parameter(Mandatory)] [PSTypeName('VMSwitch')] $VMSwitch
    )
    Start-FakeChange
    (Get-FakeMachine $VMNetworkAdapter.VMId).SwitchId = $VMSwitch.Id
    Save-FakeState
}

function Disconnect-VMNetworkAdapter {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VMNetworkAdapter')] [object[]] $VMNetworkAdapter)
    Start-FakeChange
    (Get-FakeMachine $VMNetworkAdapter.VMId).SwitchId = $null
    Save-FakeState
}
