# Port forwarding, by which the controller reaches a guest behind the lab's NAT: a port of the host leads to its ssh.

function Get-Forwardings {
    Get-NetNatStaticMapping | Where-Object { $_.NatName -eq $Variables.network }
}

function Find-Forwarding([string] $Address) {
    Get-Forwardings | Where-Object { $_.InternalIPAddress -eq $Address -and $_.InternalPort -eq 22 }
}

# Whether an error says only that a query has found nothing.
function Test-NothingFound($ErrorRecord) {
    "$($ErrorRecord.CategoryInfo.Category)" -eq 'ObjectNotFound'
}

function Test-PortInUse([int] $Port) {
    try { return [bool] (Get-NetTCPConnection -State Listen -LocalPort $Port) }
    catch { if (-not (Test-NothingFound $_)) { throw } }
    $false
}

# The lab's firewall rules. Each is named after its guest.
function Get-FirewallRules {
    try { Get-NetFirewallRule -Group $Variables.label }
    catch {
        # Only guests behind the NAT have rules, so any other host may have its firewall's service turned off.
        if (-not (Test-NothingFound $_) -and (Find-OwnNat)) { throw }
    }
}

function Remove-FirewallRule([string] $Domain) {
    foreach ($rule in @(Get-FirewallRules | Where-Object { $_.Name -eq $Domain })) {
        Remove-NetFirewallRule -InputObject $rule
    }
}

# Forwards a port of the host to the guest's ssh, in place of any forwarding of that port or to that address.
function Add-Forwarding([string] $Domain, [string] $Address, [int] $Port) {
    # The NAT would silently take the port away from a program that listens on it.
    if (Test-PortInUse $Port) {
        throw "A program on the host listens on port $Port, which would lead to the guest. Set host_hyperv_first_port."
    }
    foreach ($old in @(Get-Forwardings | Where-Object { $_.InternalIPAddress -eq $Address -or $_.ExternalPort -eq $Port })) {
        Remove-NetNatStaticMapping -InputObject $old -Confirm:$false
    }
    Add-NetNatStaticMapping -NatName $Variables.network -Protocol TCP -ExternalIPAddress '0.0.0.0' -ExternalPort $Port `
        -InternalIPAddress $Address -InternalPort 22
    Remove-FirewallRule $Domain
    New-NetFirewallRule -Name $Domain -DisplayName "ssh to $Domain" -Group $Variables.label -Direction Inbound `
        -Action Allow -Protocol TCP -LocalPort $Port
}

function Remove-Forwarding($Machine) {
    $address = Get-Note $Machine 'address'
    # Another guest may have been given the address since.
    $otherUsers = @(Get-Guests | Where-Object { $_.Id -ne $Machine.Id -and (Get-Note $_ 'address') -eq $address })
    Invoke-Change "close the port of $($Machine.Name)" {
        if ($address -and -not $otherUsers) {
            foreach ($mapping in @(Find-Forwarding $address)) {
                Remove-NetNatStaticMapping -InputObject $mapping -Confirm:$false
            }
        }
        Remove-FirewallRule $Machine.Name
    }
}
