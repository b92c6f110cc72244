# What the role host_hyperv asks and does.

# Why Hyper-V does not answer, or nothing.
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

function Show-Host {
    $system = Get-CimInstance -ClassName Win32_OperatingSystem
    $isServer = $system.ProductType -ne 1
    $unreachableReason = Get-UnreachableReason
    $states = @(if ($unreachableReason -and $isServer) {
            Get-WindowsFeature -Name Hyper-V, Hyper-V-PowerShell | ForEach-Object { "$($_.InstallState)" }
        })
    Send-Result @{
        os            = $system.Caption
        build         = [int] $system.BuildNumber
        is_server     = $isServer
        unreachable_reason       = $unreachableReason
        needs_feature = [bool] @($states | Where-Object { $_ -notlike 'Install*' })
        needs_reboot  = $states -contains 'InstallPending'
    }
}

function Initialize-Host($Network) {
    $null = Get-VolumeOf $Given.pool
    Set-Network $Network
    if (-not (Test-Path -LiteralPath "$($Given.pool)\images")) {
        Invoke-Change "make $($Given.pool)" {
            New-Directory $Given.pool
            # A seed holds its guest's host key. These are SYSTEM, Administrators and Virtual Machines.
            $grants = '*S-1-5-18:(OI)(CI)F', '*S-1-5-32-544:(OI)(CI)F', '*S-1-5-83-0:(OI)(CI)F'
            $output = icacls.exe $Given.pool /inheritance:r /grant:r @grants
            if ($LASTEXITCODE -ne 0) { throw "icacls failed: $output" }
            New-Directory "$($Given.pool)\images"
        }
    }
    Send-Result
}

function Assert-Unused {
    # In check mode, the tasks before this have removed none.
    foreach ($machine in @(Get-Guests | Where-Object { -not $Given.check_mode })) {
        throw "The guest $($machine.Name) still exists. Run the playbook teardown with the inventory that made it."
    }
    Assert-NoOtherUser $Given.pool
}

function Clear-Host {
    if (Get-Command -Name Get-VMHost -ErrorAction SilentlyContinue) {
        Assert-Unused
        Remove-Network
    }
    if (Test-Path -LiteralPath $Given.pool) { Invoke-Change "remove $($Given.pool)" { Remove-Path $Given.pool } }
    if (-not $Given.check_mode) { Remove-FreeLease }
    Send-Result
}
