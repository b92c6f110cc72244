# Adapters, addresses, the NAT and the firewall. On Windows these are functions of modules, and their errors end a
# script only if the global $ErrorActionPreference says so.

# Reports an error of the calling command, and throws nothing by itself.
function Write-FakeError([string] $Message, [string] $Category = 'NotSpecified') {
    $PSCmdlet.WriteError([Management.Automation.ErrorRecord]::new([Exception]::new($Message), 'Fake', $Category, $null))
}

# Whether the test wishes the calling command to fail. If so, this has reported the error.
function Test-FakeFailure {
    $name = $PSCmdlet.MyInvocation.MyCommand.Name
    if ($script:State.failing -contains $name) { Write-FakeError "$name failed, as the test wished." }
    $script:State.failing -contains $name
}

function Get-NetAdapter {
    [CmdletBinding()] param()
    if (Test-FakeFailure) { return }
    foreach ($adapter in $State.adapters) { New-FakeObject CimInstance $adapter }
}

function Get-NetIPAddress {
    [CmdletBinding(PositionalBinding = $false)]
    param([ValidateSet('IPv4')] [string[]] $AddressFamily)
    if (Test-FakeFailure) { return }
    foreach ($address in $State.addresses) { New-FakeObject CimInstance $address }
}

function New-NetIPAddress {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [string] $IPAddress, [Parameter(Mandatory)] [string] $InterfaceAlias, [byte] $PrefixLength)
    if (Test-FakeFailure) { return }
    Start-FakeChange
    if ($InterfaceAlias -notin $State.switches.ForEach({ "vEthernet ($($_.Name))" })) { return Write-FakeError 'Invalid parameter InterfaceAlias' }
    if ($IPAddress -in $State.addresses.IPAddress) { return Write-FakeError 'Instance MSFT_NetIPAddress already exists' }
    $State.addresses = @($State.addresses | Where-Object InterfaceAlias -NE $InterfaceAlias) +
    @{ IPAddress = $IPAddress; PrefixLength = $PrefixLength; InterfaceAlias = $InterfaceAlias; PrefixOrigin = 'Manual' }
    Save-FakeState
}

function Get-NetTCPConnection {
    [CmdletBinding(PositionalBinding = $false)]
    param([ValidateSet('Listen')] [string[]] $State, [uint16[]] $LocalPort)
    if (Test-FakeFailure) { return }
    if ($LocalPort[0] -in $script:State.listening) { New-FakeObject CimInstance @{ LocalPort = $LocalPort[0] } }
    else { Write-FakeError 'No matching MSFT_NetTCPConnection objects found.' ObjectNotFound }
}

function Get-NetNat {
    [CmdletBinding()] param()
    if (Test-FakeFailure) { return }
    foreach ($nat in $State.nats) { New-FakeObject CimInstance $nat }
}

function New-NetNat {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [string] $Name, [string] $InternalIPInterfaceAddressPrefix)
    if (Test-FakeFailure) { return }
    Start-FakeChange
    if ($State.nats) { return Write-FakeError 'The parameter is incorrect.' }
    $State.nats += @{ Name = $Name; InternalIPInterfaceAddressPrefix = $InternalIPInterfaceAddressPrefix }
    Save-FakeState
}

function Remove-NetNat {
    [CmdletBinding(PositionalBinding = $false, SupportsShouldProcess, ConfirmImpact = 'High')]
    param([Parameter(Mandatory)] [PSTypeName('CimInstance')] [object[]] $InputObject)
    if (-not $PSCmdlet.ShouldProcess('NAT')) { return }
    if (Test-FakeFailure) { return }
    Start-FakeChange
    $State.nats = @($State.nats | Where-Object Name -NotIn $InputObject.Name)
    Save-FakeState
}

function Get-NetNatStaticMapping {
    [CmdletBinding()] param()
    if (Test-FakeFailure) { return }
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
    if (Test-FakeFailure) { return }
    Start-FakeChange
    if ($NatName -notin $State.nats.Name) { return Write-FakeError 'Element not found.' }
    if ($ExternalPort -in $State.mappings.ExternalPort) { return Write-FakeError 'A duplicate name exists on the network.' }
    $State.mappings += @{} + $PSBoundParameters
    Save-FakeState
}

function Remove-NetNatStaticMapping {
    [CmdletBinding(PositionalBinding = $false, SupportsShouldProcess, ConfirmImpact = 'High')]
    param([Parameter(Mandatory)] [PSTypeName('CimInstance')] [object[]] $InputObject)
    if (-not $PSCmdlet.ShouldProcess('mapping')) { return }
    if (Test-FakeFailure) { return }
    Start-FakeChange
    $State.mappings = @($State.mappings | Where-Object ExternalPort -NotIn $InputObject.ExternalPort)
    Save-FakeState
}

function Get-NetFirewallRule {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [string[]] $Group)
    if (Test-FakeFailure) { return }
    $rules = @($State.rules | Where-Object Group -In $Group)
    if (-not $rules) { Write-FakeError 'No MSFT_NetFirewallRule objects found.' ObjectNotFound }
    foreach ($rule in $rules) { New-FakeObject CimInstance $rule }
}

function New-NetFirewallRule {
    [CmdletBinding(PositionalBinding = $false)]
    param(
        [Parameter(Mandatory)] [string] $DisplayName, [string] $Name, [string] $Group, [string] $Protocol, [string[]] $LocalPort,
        [ValidateSet('Inbound', 'Outbound')] [string] $Direction, [ValidateSet('Allow', 'Block')] [string] $Action
    )
    if (Test-FakeFailure) { return }
    Start-FakeChange
    if ($Name -in $State.rules.Name) { return Write-FakeError 'Cannot create a file when that file already exists.' }
    $State.rules += @{} + $PSBoundParameters
    Save-FakeState
}

function Remove-NetFirewallRule {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('CimInstance')] [object[]] $InputObject)
    if (Test-FakeFailure) { return }
    Start-FakeChange
    $State.rules = @($State.rules | Where-Object Name -NotIn $InputObject.Name)
    Save-FakeState
}
