# The guests' switch and its NAT. The switch is ours only if it has our label as its notes. A NAT has no notes,
# so ours is made after that switch and removed before it.

function Find-Switch([string] $Name) {
    Get-VMSwitch | Where-Object { $_.Name -eq $Name } | Select-Object -First 1
}

function Find-OwnSwitch {
    Get-VMSwitch | Where-Object { $_.Name -eq $Given.network -and $_.Notes -ceq $Given.label } | Select-Object -First 1
}

function Find-OwnNat {
    if (Find-OwnSwitch) { Get-NetNat | Where-Object { $_.Name -eq $Given.network } }
}

function Get-SwitchAlias {
    "vEthernet ($($Given.network))"
}

function Get-MachinesOn($Switch) {
    Get-VM | Where-Object { @(Get-VMNetworkAdapter -VM $_ | Where-Object { $_.SwitchId -eq $Switch.Id }) }
}

function Get-Prefix([string] $Address, [int] $Length) {
    $bits = ([ipaddress] $Address).GetAddressBytes() | ForEach-Object { [Convert]::ToString($_, 2).PadLeft(8, '0') }
    ($bits -join '').Substring(0, $Length)
}

function Assert-NatIsPossible($Network) {
    $own = Find-OwnNat
    foreach ($nat in @(Get-NetNat | Where-Object { -not $own -or $_.Name -ne $own.Name })) {
        throw ("Windows allows one NAT, and the host has '$($nat.Name)' ($($nat.InternalIPInterfaceAddressPrefix)), " +
            'which is not the lab''s. Set host_hyperv_network to bridge, or remove that NAT yourself.')
    }
    foreach ($used in @(Get-NetIPAddress -AddressFamily IPv4 | Where-Object { $_.InterfaceAlias -ne (Get-SwitchAlias) })) {
        $length = [Math]::Min([int] $used.PrefixLength, [int] $Network.prefix_length)
        if ((Get-Prefix $used.IPAddress $length) -eq (Get-Prefix $Network.gateway $length)) {
            throw ("$($Network.subnet) overlaps $($used.IPAddress)/$($used.PrefixLength) of the host's " +
                "'$($used.InterfaceAlias)'. Set another host_hyperv_subnet.")
        }
    }
}

function Get-FreeAdapter([string] $Name) {
    $adapters = @(Get-NetAdapter)
    $adapter = $adapters | Where-Object { $_.Name -eq $Name }
    if (-not $adapter) {
        $known = @($adapters | ForEach-Object { "'$($_.Name)'" }) -join ', '
        throw "The host has no network adapter '$Name', only $known. Correct host_hyperv_adapter."
    }
    foreach ($switch in @(Get-VMSwitch | Where-Object { $_.Name -ne $Given.network })) {
        if ($switch.NetAdapterInterfaceDescription -eq $adapter.InterfaceDescription) {
            throw "The switch '$($switch.Name)' has '$Name' already. Name it in host_hyperv_switch instead."
        }
    }
    $adapter
}

function Assert-External([string] $Name) {
    $switch = Find-Switch $Name
    if (-not $switch -or "$($switch.SwitchType)" -ne 'External' -or $switch.Notes -ceq $Given.label) {
        throw "The host has no external switch '$Name' of its own. Correct host_hyperv_switch, or set host_hyperv_adapter instead."
    }
}

# The lab's guests are powered off, and the role `guest` then connects them again.
function Remove-Network {
    $switch = Find-OwnSwitch
    if (-not $switch) { return }
    $machines = @(Get-MachinesOn $switch)
    foreach ($machine in @($machines | Where-Object { -not (Test-Ours $_) })) {
        throw "The virtual machine '$($machine.Name)' uses the lab's switch, and is not the lab's. Disconnect it first."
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

function Set-ExternalNetwork([string] $AdapterName) {
    $adapter = Get-FreeAdapter $AdapterName
    $switch = Find-OwnSwitch
    if ($switch -and $switch.NetAdapterInterfaceDescription -eq $adapter.InterfaceDescription) { return }
    Remove-Network
    Invoke-Change "make an external switch on $AdapterName" {
        New-VMSwitch -Name $Given.network -NetAdapterInterfaceDescription $adapter.InterfaceDescription `
            -AllowManagementOS $true -Notes $Given.label
    }
}

function Set-NatNetwork($Network) {
    Assert-NatIsPossible $Network
    $switch = Find-OwnSwitch
    $nat = Find-OwnNat
    $addresses = @(Get-NetIPAddress -AddressFamily IPv4 |
            Where-Object { $_.InterfaceAlias -eq (Get-SwitchAlias) -and "$($_.PrefixOrigin)" -eq 'Manual' } |
            ForEach-Object { "$($_.IPAddress)/$($_.PrefixLength)" })
    $isOther = ($switch -and "$($switch.SwitchType)" -ne 'Internal') -or
    ($nat -and $nat.InternalIPInterfaceAddressPrefix -ne $Network.subnet) -or
    ($addresses -and "$($Network.gateway)/$($Network.prefix_length)" -notin $addresses)
    if ($isOther) { Remove-Network }
    if ($isOther -or -not $switch) {
        Invoke-Change 'make an internal switch' {
            New-VMSwitch -Name $Given.network -SwitchType Internal -Notes $Given.label
        }
    }
    if ($isOther -or -not $addresses) {
        Invoke-Change "give the host the address $($Network.gateway)" {
            New-NetIPAddress -InterfaceAlias (Get-SwitchAlias) -IPAddress $Network.gateway `
                -PrefixLength $Network.prefix_length
        }
    }
    if ($isOther -or -not $nat) {
        Invoke-Change "make a NAT for $($Network.subnet)" {
            New-NetNat -Name $Given.network -InternalIPInterfaceAddressPrefix $Network.subnet
        }
    }
}

function Set-Network($Network) {
    if ($Network.owners_switch) {
        Assert-External $Network.owners_switch
        Remove-Network
    }
    elseif ((Find-Switch $Given.network) -and -not (Find-OwnSwitch)) {
        throw "The host has a switch '$($Given.network)' that the lab did not make. Rename it."
    }
    elseif ($Network.has_nat) { Set-NatNetwork $Network }
    else { Set-ExternalNetwork $Network.adapter }
}
