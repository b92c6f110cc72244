# Starting, pausing, saving and stopping the lab's guests, as in providers/libvirt/trial.sh.

function Split-Names([string] $Names) {
    $Names -split ' ' | Where-Object { $_ }
}

function Get-AvailableMebibytes {
    [long] ((Get-CimInstance -ClassName Win32_OperatingSystem).FreePhysicalMemory / 1KB)
}

function Save-Guest($Machine) {
    Invoke-Change "save $($Machine.Name) to disk" { Save-VM -VM $Machine }
}

function Request-Memory($Machine, [string] $Spared) {
    $needed = [long] ((Get-VMMemory -VM $Machine).Startup / 1MB * 1.01 + 128)
    foreach ($other in @(Get-Guests)) {
        if ("$($other.State)" -notin 'Running', 'Paused' -or $other.Name -in @(Split-Names $Spared)) { continue }
        # Hyper-V keeps back some of what Windows calls available.
        if ((Get-AvailableMebibytes) -lt $needed + 1024) { Save-Guest $other }
    }
    $available = Get-AvailableMebibytes
    if ($available -lt $needed) {
        throw ("Too little memory: $($Machine.Name) needs $needed MiB, and the host has $available MiB available. " +
            'Lower guest_memory, or raise layercost_memory_reserve.')
    }
}

# Other guests of ours are saved if it needs their memory, except the spared.
function Start-Guest([string] $Domain, [string] $Spared) {
    $machine = Get-Guest $Domain
    $state = "$($machine.State)"
    if ($state -eq 'Paused') {
        Invoke-Change "resume $Domain" { Resume-VM -VM $machine }
    }
    elseif ($state -in 'Off', 'Saved') {
        if (-not (Test-Attached $machine)) { throw "The guest $Domain lacks a disk. Run the playbook reset." }
        Request-Memory $machine $Spared
        Invoke-Change "start $Domain" { Start-VM -VM $machine }
        Send-Fact "started.$Domain" 'yes'
    }
    elseif ($state -ne 'Running') {
        throw "The guest $Domain is in the state $state. See that its volume has room, and run the playbook reset."
    }
}

function Suspend-Guest([string] $Domain) {
    $machine = Find-Guest $Domain
    if ($machine -and "$($machine.State)" -eq 'Running') { Invoke-Change "pause $Domain" { Suspend-VM -VM $machine } }
}

function Stop-Machine($Machine) {
    $state = "$($Machine.State)"
    if ($state -like 'Saved*') {
        Invoke-Change "discard the saved state of $($Machine.Name)" { Remove-VMSavedState -VM $Machine }
    }
    elseif ($state -notlike 'Off*') {
        Invoke-Change "power $($Machine.Name) off" { Stop-VM -VM $Machine -TurnOff -Force }
    }
}

function Stop-Guest([string] $Domain, [string] $Spared, [int] $Seconds) {
    $machine = Find-Guest $Domain
    if (-not $machine -or "$($machine.State)" -notin 'Running', 'Paused', 'Saved') { return }
    Start-Guest $Domain $Spared
    $clock = [Diagnostics.Stopwatch]::StartNew()
    while ("$((Get-Guest $Domain).State)" -ne 'Off' -and $clock.Elapsed.TotalSeconds -lt $Seconds) {
        # Again and again, since a guest that is still booting does not hear the request.
        try { Stop-VM -VM (Get-Guest $Domain) -Force }
        catch { Start-Sleep -Seconds 2 }
    }
    Stop-Machine (Get-Guest $Domain)
    Send-Fact 'changed' $Domain
}

# Only the wanted run. Of the others, those not named as paused give up their memory.
function Set-RunningGuests([string] $Wanted, [string] $Paused) {
    $clock = [Diagnostics.Stopwatch]::StartNew()
    foreach ($machine in @(Get-Guests)) {
        if ("$($machine.State)" -notin 'Running', 'Paused' -or $machine.Name -in @(Split-Names $Wanted)) { continue }
        if ($machine.Name -in @(Split-Names $Paused)) { Suspend-Guest $machine.Name } else { Save-Guest $machine }
    }
    foreach ($domain in @(Split-Names $Wanted)) { Start-Guest $domain $Wanted }
    Send-Fact 'waited' $clock.Elapsed.TotalSeconds.ToString('F3', [Globalization.CultureInfo]::InvariantCulture)
}

function Assert-RunningGuests([string] $Wanted) {
    $machines = @(Get-Guests)
    foreach ($machine in $machines) {
        # One that is starting or saving takes the host's time too.
        if ("$($machine.State)" -notmatch '^(Off|Saved|Paused)' -and $machine.Name -notin @(Split-Names $Wanted)) {
            throw "The guest $($machine.Name) ran beside the trial."
        }
    }
    foreach ($domain in @(Split-Names $Wanted)) {
        if (-not @($machines | Where-Object { $_.Name -eq $domain -and "$($_.State)" -eq 'Running' })) {
            throw "The guest $domain did not run to the end of the trial."
        }
    }
}

function Show-Guest([string] $Domain) {
    $machine = Find-Guest $Domain
    Send-Fact 'state' $(if ($machine) { "$($machine.State)".ToLowerInvariant() })
    Send-File 'console' "(Hyper-V keeps no log. While the guest boots, use vmconnect, or the pipe \\.\pipe\$Domain.)"
}
