# The guests' switch and its NAT. A switch is the lab's only if its notes are the lab's label. A NAT has no notes, so it
# counts as the lab's only while that switch exists: it is made after the switch, and removed before it.

function Find-Switch([string] $Name) {
    Get-VMSwitch | Where-Object { $_.Name -eq $Name } | Select-Object -First 1
}

function Find-OwnSwitch {
    Get-VMSwitch | Where-Object { $_.Name -eq $Variables.network -and $_.Notes -ceq $Variables.label } | Select-Object -First 1
}

function Find-OwnNat {
    if (Find-OwnSwitch) { Get-NetNat | Where-Object { $_.Name -eq $Variables.network } }
}

# The name of the host's own interface on the lab's switch.
function Get-SwitchAlias {
    "vEthernet ($($Variables.network))"
}

function Get-MachinesOn($Switch) {
    Get-VM | Where-Object { @(Get-VMNetworkAdapter -VM $_ | Where-Object { $_.SwitchId -eq $Switch.Id }) }
}

# The first $Length bits of an IPv4 address, as a text of ones and zeros.
function Get-PrefixBits([string] $Address, [int] $Length) {
    $bits = ([ipaddress] $Address).GetAddressBytes() | ForEach-Object { [Convert]::ToString($_, 2).PadLeft(8, '0') }
    ($bits -join '').Substring(0, $Length)
}

# Throws if the host has a NAT of someone else's, or an address that overlaps the guests' subnet.
function Assert-NatIsPossible($Network) {
    $own = Find-OwnNat
    $others = @(Get-NetNat | Where-Object { -not $own -or $_.Name -ne $own.Name })
    if ($others.Count -gt 0) {
        $nat = $others[0]
        throw ("Windows allows one NAT, and the host has '$($nat.Name)' ($($nat.InternalIPInterfaceAddressPrefix)), " +
            'which is not the lab''s. Set host_hyperv_network to bridge, or remove that NAT yourself.')
    }
    foreach ($used in @(Get-NetIPAddress -AddressFamily IPv4 | Where-Object { $_.InterfaceAlias -ne (Get-SwitchAlias) })) {
        $length = [Math]::Min([int] $used.PrefixLength, [int] $Network.prefix_length)
        if ((Get-PrefixBits $used.IPAddress $length) -eq (Get-PrefixBits $Network.gateway $length)) {
            throw ("$($Network.subnet) overlaps $($used.IPAddress)/$($used.PrefixLength) of the host's " +
                "'$($used.InterfaceAlias)'. Set another host_hyperv_subnet.")
        }
    }
}

# The host's network adapter of this name. Throws if there is none, or if someone else's switch uses it.
function Get-FreeAdapter([string] $Name) {
    $adapters = @(Get-NetAdapter)
    $adapter = $adapters | Where-Object { $_.Name -eq $Name }
    if (-not $adapter) {
        $known = @($adapters | ForEach-Object { "'$($_.Name)'" }) -join ', '
        throw "The host has no network adapter '$Name', only $known. Correct host_hyperv_adapter."
    }
    foreach ($switch in @(Get-VMSwitch | Where-Object { $_.Name -ne $Variables.network })) {
        if ($switch.NetAdapterInterfaceDescription -eq $adapter.InterfaceDescription) {
            throw "The switch '$($switch.Name)' has '$Name' already. Name it in host_hyperv_switch instead."
        }
    }
    $adapter
}

# Throws unless this is an external switch that the user made.
function Assert-External([string] $Name) {
    $switch = Find-Switch $Name
    if (-not $switch -or "$($switch.SwitchType)" -ne 'External' -or $switch.Notes -ceq $Variables.label) {
        throw "The host has no external switch '$Name' of its own. Correct host_hyperv_switch, or set host_hyperv_adapter instead."
    }
}

# Removes the lab's switch, NAT and firewall rules. Guests on the switch are powered off and disconnected, and the role
# `guest` connects them again later.
function Remove-Network {
    $switch = Find-OwnSwitch
    if (-not $switch) { return }
    $machines = @(Get-MachinesOn $switch)
    foreach ($machine in $machines) {
        if (-not (Test-Ours $machine)) {
            throw "The virtual machine '$($machine.Name)' uses the lab's switch, and is not the lab's. Disconnect it first."
        }
    }
    foreach ($machine in $machines) {
        Stop-Machine $machine
        Invoke-Change "disconnect $($machine.Name)" {
            Disconnect-VMNetworkAdapter -VMNetworkAdapter @(Get-VMNetworkAdapter -VM $machine)
        }
    }
    foreach ($rule in @(Get-FirewallRules)) {
        Invoke-Change "remove the firewall rule $($rule.Name)" { Remove-NetFirewallRule -InputObject $rule }
    }
    foreach ($nat in @(Find-OwnNat)) {
        Invoke-Change 'remove the NAT' {
            foreach ($mapping in @(Get-Forwardings)) { Remove-NetNatStaticMapping -InputObject $mapping -Confirm:$false }
            Remove-NetNat -InputObject $nat -Confirm:$false
        }
    }
    Invoke-Change 'remove the switch' { Remove-VMSwitch -VMSwitch $switch -Force }
}

# Makes the lab's switch an external one on this adapter.
function Set-ExternalNetwork([string] $AdapterName) {
    $adapter = Get-FreeAdapter $AdapterName
    $switch = Find-OwnSwitch
    if ($switch -and $switch.NetAdapterInterfaceDescription -eq $adapter.InterfaceDescription) { return }
    Remove-Network
    Invoke-Change "make an external switch on $AdapterName" {
        New-VMSwitch -Name $Variables.network -NetAdapterInterfaceDescription $adapter.InterfaceDescription `
            -AllowManagementOS $true -Notes $Variables.label
    }
}

# Makes an internal switch, the host's address on it, and the NAT. If any has other settings, all three are replaced.
function Set-NatNetwork($Network) {
    Assert-NatIsPossible $Network
    $switch = Find-OwnSwitch
    $nat = Find-OwnNat
    $addresses = @(Get-NetIPAddress -AddressFamily IPv4 |
            Where-Object { $_.InterfaceAlias -eq (Get-SwitchAlias) -and "$($_.PrefixOrigin)" -eq 'Manual' } |
            ForEach-Object { "$($_.IPAddress)/$($_.PrefixLength)" })
    $mustReplace = ($switch -and "$($switch.SwitchType)" -ne 'Internal') -or
    ($nat -and $nat.InternalIPInterfaceAddressPrefix -ne $Network.subnet) -or
    ($addresses -and "$($Network.gateway)/$($Network.prefix_length)" -notin $addresses)
    if ($mustReplace) { Remove-Network }
    if ($mustReplace -or -not $switch) {
        Invoke-Change 'make an internal switch' {
            New-VMSwitch -Name $Variables.network -SwitchType Internal -Notes $Variables.label
        }
    }
    if ($mustReplace -or -not $addresses) {
        Invoke-Change "give the host the address $($Network.gateway)" {
            New-NetIPAddress -InterfaceAlias (Get-SwitchAlias) -IPAddress $Network.gateway `
                -PrefixLength $Network.prefix_length
        }
    }
    if ($mustReplace -or -not $nat) {
        Invoke-Change "make a NAT for $($Network.subnet)" {
            New-NetNat -Name $Variables.network -InternalIPInterfaceAddressPrefix $Network.subnet
        }
    }
}

# Provides the guests' network: a switch of the user's, or the lab's own, with NAT or external.
function Set-Network($Network) {
    if ($Network.owners_switch) {
        Assert-External $Network.owners_switch
        Remove-Network
    }
    elseif ((Find-Switch $Variables.network) -and -not (Find-OwnSwitch)) {
        throw "The host has a switch '$($Variables.network)' that the lab did not make. Rename it."
    }
    elseif ($Network.has_nat) { Set-NatNetwork $Network }
    else { Set-ExternalNetwork $Network.adapter }
}
