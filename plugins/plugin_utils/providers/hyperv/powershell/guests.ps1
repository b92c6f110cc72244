# Which virtual machines are the lab's. Two may share a name, and cmdlets read a name as a pattern, so every
# cmdlet is given the machine itself.

function Get-GuestDirectory([string] $Domain) {
    if ($Domain -notmatch '^layercost-[\w.-]+$') { throw "'$Domain' is not the name of one of the lab's guests." }
    "$($Given.pool)\$Domain"
}

# New-VM takes no notes, so a machine whose making was cut off is known by its place.
function Test-Ours($Machine) {
    # The owner's copy of a guest has its notes, and an imported one its name too.
    if ($Machine.Name -notmatch '^layercost-[\w.-]+$') { return $false }
    if ($Machine.Path -notlike "*\layercost-guests\$($Machine.Name)") { return $false }
    if ($Machine.Notes) { return ($Machine.Notes -split '\r?\n')[0] -ceq $Given.title }
    $Machine.Path -eq "$($Given.pool)\$($Machine.Name)"
}

function Get-Guests {
    Get-VM | Where-Object { Test-Ours $_ }
}

function Find-Guest([string] $Domain) {
    Get-Guests | Where-Object { $_.Name -eq $Domain } | Select-Object -First 1
}

function Get-Guest([string] $Domain) {
    $machine = Find-Guest $Domain
    if (-not $machine) { throw "The guest $Domain does not exist. Run the playbook provision." }
    $machine
}

# What Hyper-V does not know of a guest stands below the title in its notes, as lines of "name: value".
function Get-Note($Machine, [string] $Name) {
    if ("$($Machine.Notes)" -cmatch "(?m)^${Name}: ([^\r\n]+)") { return $Matches[1] }
    $null
}

function Get-TimeSync($Machine) {
    # Its name is translated.
    Get-VMIntegrationService -VM $Machine | Where-Object { $_.Id -like '*2497F4DE-E9FA-4204-80E4-4B75C46419C0' }
}

function Test-Uses($Machine, [string] $Directory) {
    $paths = @($Machine.Path) + @(Get-VMHardDiskDrive -VM $Machine | ForEach-Object { $_.Path })
    @($paths | Where-Object { Test-Inside $_ $Directory }).Count -gt 0
}

# The owner may have renamed the guest, or given its disk to another.
function Assert-NoOtherUser([string] $Directory) {
    foreach ($other in @(Get-VM | Where-Object { -not (Test-Ours $_) -and (Test-Uses $_ $Directory) })) {
        throw "The virtual machine '$($other.Name)' has files in $Directory. Move them first."
    }
}

function Remove-Guest([string] $Domain) {
    $directories = @(Get-GuestDirectory $Domain)
    $machine = Find-Guest $Domain
    # It may date from another layercost_data_dir.
    if ($machine) { $directories += $machine.Path }
    foreach ($directory in $directories) { Assert-NoOtherUser $directory }
    if ($machine) {
        Stop-Machine $machine
        Remove-Forwarding $machine
        Invoke-Change "remove $Domain" { Remove-VM -VM $machine -Force }
    }
    foreach ($directory in $directories) {
        if (Test-Path -LiteralPath $directory) { Invoke-Change "remove $directory" { Remove-Path $directory } }
    }
}
