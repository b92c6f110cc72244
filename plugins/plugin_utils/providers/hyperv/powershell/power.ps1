# Starting, pausing, saving and stopping the lab's guests, as in providers/libvirt/trial.sh.

# The names in a text that has spaces between them.
function Split-Names([string] $Names) {
    $Names -split ' ' | Where-Object { $_ }
}

function Get-AvailableMebibytes {
    [long] ((Get-CimInstance -ClassName Win32_OperatingSystem).FreePhysicalMemory / 1KB)
}

function Save-Guest($Machine) {
    Invoke-Change "save $($Machine.Name) to disk" { Save-VM -VM $Machine }
}

# Saves other guests to disk, except those in $KeepRunning, until this one fits in memory. Throws if it still does not.
function Request-Memory($Machine, [string] $KeepRunning) {
    $needed = [long] ((Get-VMMemory -VM $Machine).Startup / 1MB * 1.01 + 128)
    foreach ($other in @(Get-Guests)) {
        if ("$($other.State)" -notin 'Running', 'Paused' -or $other.Name -in @(Split-Names $KeepRunning)) { continue }
        # Hyper-V keeps back some of what Windows calls available.
        if ((Get-AvailableMebibytes) -lt $needed + 1024) { Save-Guest $other }
    }
    $available = Get-AvailableMebibytes
    if ($available -lt $needed) {
        throw ("Too little memory: $($Machine.Name) needs $needed MiB, and the host has $available MiB available. " +
            'Lower guest_memory, or raise layercost_memory_reserve.')
    }
}

# Starts or resumes a guest. If it needs their memory, the lab's other guests are saved, except those in $KeepRunning.
function Start-Guest([string] $Domain, [string] $KeepRunning) {
    $machine = Get-Guest $Domain
    $state = "$($machine.State)"
    if ($state -eq 'Paused') {
        Invoke-Change "resume $Domain" { Resume-VM -VM $machine }
    }
    elseif ($state -in 'Off', 'Saved') {
        if (-not (Test-DisksAttached $machine)) { throw "The guest $Domain lacks a disk. Run the playbook reset." }
        Request-Memory $machine $KeepRunning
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

# Cuts a virtual machine's power, or discards its saved state.
function Stop-Machine($Machine) {
    $state = "$($Machine.State)"
    if ($state -like 'Saved*') {
        Invoke-Change "discard the saved state of $($Machine.Name)" { Remove-VMSavedState -VM $Machine }
    }
    elseif ($state -notlike 'Off*') {
        Invoke-Change "power $($Machine.Name) off" { Stop-VM -VM $Machine -TurnOff -Force }
    }
}

# Asks a guest to shut down, and cuts its power if it has not done so within $Seconds.
function Stop-Guest([string] $Domain, [string] $KeepRunning, [int] $Seconds) {
    $machine = Find-Guest $Domain
    if (-not $machine -or "$($machine.State)" -notin 'Running', 'Paused', 'Saved') { return }
    Start-Guest $Domain $KeepRunning
    $clock = [Diagnostics.Stopwatch]::StartNew()
    while ("$((Get-Guest $Domain).State)" -ne 'Off' -and $clock.Elapsed.TotalSeconds -lt $Seconds) {
        # The request is repeated, because a guest that is still booting does not hear it.
        try { Stop-VM -VM (Get-Guest $Domain) -Force }
        catch { Start-Sleep -Seconds 2 }
    }
    Stop-Machine (Get-Guest $Domain)
    Send-Fact 'changed' $Domain
}

# Leaves only the $Wanted guests running. Of the others, those in $Paused are paused in memory, and the rest are saved
# to disk. The fact `waited` gets the seconds that this took.
function Set-RunningGuests([string] $Wanted, [string] $Paused) {
    $clock = [Diagnostics.Stopwatch]::StartNew()
    foreach ($machine in @(Get-Guests)) {
        if ("$($machine.State)" -notin 'Running', 'Paused' -or $machine.Name -in @(Split-Names $Wanted)) { continue }
        if ($machine.Name -in @(Split-Names $Paused)) { Suspend-Guest $machine.Name } else { Save-Guest $machine }
    }
    foreach ($domain in @(Split-Names $Wanted)) { Start-Guest $domain $Wanted }
    Send-Fact 'waited' $clock.Elapsed.TotalSeconds.ToString('F3', [Globalization.CultureInfo]::InvariantCulture)
}

# After a trial, throws unless exactly the $Wanted guests run.
function Assert-RunningGuests([string] $Wanted) {
    $machines = @(Get-Guests)
    foreach ($machine in $machines) {
        # A guest that is starting or saving counts as running, because it also uses the host's CPU.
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

# Reports a guest's state. Hyper-V keeps no log of a console, so a hint is sent in its place.
function Send-Console([string] $Domain) {
    $machine = Find-Guest $Domain
    Send-Fact 'state' $(if ($machine) { "$($machine.State)".ToLowerInvariant() })
    Send-File 'console' "(Hyper-V keeps no log. While the guest boots, use vmconnect, or the pipe \\.\pipe\$Domain.)"
}
