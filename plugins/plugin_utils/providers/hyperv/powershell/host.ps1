# The calls of the role host_hyperv.

# Why Hyper-V cannot be used, or $null if it can.
function Get-UnreachableReason {
    if (-not (Get-Command -Name Get-VMHost -ErrorAction SilentlyContinue)) { return 'Hyper-V is not installed.' }
    try { $null = Get-VMHost }
    catch { return $_.Exception.Message }
    # The service answers even where the hypervisor was not started.
    if (-not (Get-CimInstance -ClassName Win32_ComputerSystem).HypervisorPresent) {
        return 'Windows was booted without its hypervisor.'
    }
    $null
}

# Reports the version of Windows, and whether Hyper-V still has to be installed or needs a reboot.
function Send-HostReadiness {
    $system = Get-CimInstance -ClassName Win32_OperatingSystem
    $isServer = $system.ProductType -ne 1
    $unreachableReason = Get-UnreachableReason
    $states = @()
    if ($unreachableReason -and $isServer) {
        $states = @(Get-WindowsFeature -Name Hyper-V, Hyper-V-PowerShell | ForEach-Object { "$($_.InstallState)" })
    }
    Send-Result @{
        os                 = $system.Caption
        build              = [int] $system.BuildNumber
        is_server          = $isServer
        unreachable_reason = $unreachableReason
        needs_feature      = [bool] @($states | Where-Object { $_ -notlike 'Install*' })
        needs_reboot       = $states -contains 'InstallPending'
    }
}

# Makes the guests' network and the lab's directory.
function Initialize-Host($Network) {
    # This throws, before anything is changed, if the directory would not be on a local volume.
    $null = Get-VolumeOf $Variables.pool
    Set-Network $Network
    if (-not (Test-Path -LiteralPath "$($Variables.pool)\images")) {
        Invoke-Change "make $($Variables.pool)" {
            New-Directory $Variables.pool
            # A seed holds its guest's private host key, so only SYSTEM, Administrators and Virtual Machines get access.
            $grants = '*S-1-5-18:(OI)(CI)F', '*S-1-5-32-544:(OI)(CI)F', '*S-1-5-83-0:(OI)(CI)F'
            $output = icacls.exe $Variables.pool /inheritance:r /grant:r @grants
            if ($LASTEXITCODE -ne 0) { throw "icacls failed: $output" }
            New-Directory "$($Variables.pool)\images"
        }
    }
    Send-Result
}

function Assert-PoolUnused {
    $guests = @(Get-Guests)
    # In check mode, the guests that a teardown would have removed by now are still there.
    if ($guests.Count -gt 0 -and -not $Variables.check_mode) {
        throw "The guest $($guests[0].Name) still exists. Run the playbook teardown with the inventory that made it."
    }
    Assert-NoOtherUser $Variables.pool
}

# Removes the lab's network, its directory, and the lease unless another run holds it.
function Clear-Host {
    if (Get-Command -Name Get-VMHost -ErrorAction SilentlyContinue) {
        Assert-PoolUnused
        Remove-Network
    }
    if (Test-Path -LiteralPath $Variables.pool) { Invoke-Change "remove $($Variables.pool)" { Remove-Path $Variables.pool } }
    if (-not $Variables.check_mode) { Remove-FreeLease }
    Send-Result
}
