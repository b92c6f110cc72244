# Adapters, addresses, the NAT and the firewall.

function Get-NetAdapter {
    [CmdletBinding()] param()
    foreach ($adapter in $State.adapters) { New-FakeObject CimInstance $adapter }
}

function Get-NetIPAddress {
    [CmdletBinding(PositionalBinding = $false)]
    param([ValidateSet('IPv4')] [string[]] $AddressFamily)
    foreach ($address in $State.addresses) { New-FakeObject CimInstance $address }
}

function New-NetIPAddress {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [string] $IPAddress, [Parameter(Mandatory)] [string] $InterfaceAlias, [byte] $PrefixLength)
    Start-FakeChange
    if ($InterfaceAlias -notin $State.switches.ForEach({ "vEthernet ($($_.Name))" })) { throw 'Invalid parameter InterfaceAlias' }
    if ($IPAddress -in $State.addresses.IPAddress) { throw 'Instance MSFT_NetIPAddress already exists' }
    $State.addresses = @($State.addresses | Where-Object InterfaceAlias -NE $InterfaceAlias) +
    @{ IPAddress = $IPAddress; PrefixLength = $PrefixLength; InterfaceAlias = $InterfaceAlias; PrefixOrigin = 'Manual' }
    Save-FakeState
}

function Get-NetTCPConnection {
    [CmdletBinding(PositionalBinding = $false)]
    param([ValidateSet('Listen')] [string[]] $State, [uint16[]] $LocalPort)
    if ($LocalPort[0] -in $script:State.listening) { New-FakeObject CimInstance @{ LocalPort = $LocalPort[0] } }
    else { Write-Error 'No matching MSFT_NetTCPConnection objects found.' }
}

function Get-NetNat {
    [CmdletBinding()] param()
    foreach ($nat in $State.nats) { New-FakeObject CimInstance $nat }
}

function New-NetNat {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [string] $Name, [string] $InternalIPInterfaceAddressPrefix)
    Start-FakeChange
    if ($State.nats) { throw 'The parameter is incorrect.' }
    $State.nats += @{ Name = $Name; InternalIPInterfaceAddressPrefix = $InternalIPInterfaceAddressPrefix }
    Save-FakeState
}

function Remove-NetNat {
    [CmdletBinding(PositionalBinding = $false, SupportsShouldProcess, ConfirmImpact = 'High')]
    param([Parameter(Mandatory)] [PSTypeName('CimInstance')] [object[]] $InputObject)
    if (-not $PSCmdlet.ShouldProcess('NAT')) { return }
    Start-FakeChange
    $State.nats = @($State.nats | Where-Object Name -NotIn $InputObject.Name)
    Save-FakeState
}

function Get-NetNatStaticMapping {
    [CmdletBinding()] param()
    foreach ($mapping in $State.mappings) { New-FakeObject CimInstance $mapping }
}

function Add-NetNatStaticMapping {
    [CmdletBinding(PositionalBinding = $false)]
    param(
        [Parameter(Mandatory)] [string] $NatName,
        [Parameter(Mandatory)] [ValidateSet('TCP', 'UDP')] [string] $Protocol,
        [Parameter(Mandatory)] [string] $ExternalIPAddress,
        [Parameter(Mandatory)] [uint16] $ExternalPort,
        [Parameter(Mandatory)] [string] $InternalIPAddress,
        [uint16] $InternalPort
    )
    Start-FakeChange
    if ($NatName -notin $State.nats.Name) { throw 'Element not found.' }
    if ($ExternalPort -in $State.mappings.ExternalPort) { throw 'A duplicate name exists on the network.' }
    $State.mappings += @{} + $PSBoundParameters
    Save-FakeState
}

function Remove-NetNatStaticMapping {
    [CmdletBinding(PositionalBinding = $false, SupportsShouldProcess, ConfirmImpact = 'High')]
    param([Parameter(Mandatory)] [PSTypeName('CimInstance')] [object[]] $InputObject)
    if (-not $PSCmdlet.ShouldProcess('mapping')) { return }
    Start-FakeChange
    $State.mappings = @($State.mappings | Where-Object ExternalPort -NotIn $InputObject.ExternalPort)
    Save-FakeState
}

function Get-NetFirewallRule {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [string[]] $Group)
    $rules = @($State.rules | Where-Object Group -In $Group)
    if (-not $rules) { Write-Error 'No MSFT_NetFirewallRule objects found.' }
    foreach ($rule in $rules) { New-FakeObject CimInstance $rule }
}

function New-NetFirewallRule {
    [CmdletBinding(PositionalBinding = $false)]
    param(
        [Parameter(Mandatory)] [string] $DisplayName, [string] $Name, [string] $Group, [string] $Protocol, [string[]] $LocalPort,
        [ValidateSet('Inbound', 'Outbound')] [string] $Direction, [ValidateSet('Allow', 'Block')] [string] $Action
    )
    Start-FakeChange
    if ($Name -in $State.rules.Name) { throw 'Cannot create a file when that file already exists.' }
    $State.rules += @{} + $PSBoundParameters
    Save-FakeState
}

function Remove-NetFirewallRule {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('CimInstance')] [object[]] $InputObject)
    Start-FakeChange
    $State.rules = @($State.rules | Where-Object Name -NotIn $InputObject.Name)
    Save-FakeState
}
