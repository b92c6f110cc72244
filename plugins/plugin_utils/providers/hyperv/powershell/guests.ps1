# Finds and removes the lab's virtual machines. Cmdlets are always given the object of a virtual machine and never its
# name, because two may share a name, and cmdlets read a name as a pattern.

function Get-GuestDirectory([string] $Domain) {
    if ($Domain -notmatch '^layercost-[\w.-]+$') { throw "'$Domain' is not the name of one of the lab's guests." }
    "$($Variables.pool)\$Domain"
}

# Whether the lab made this virtual machine. The lab's have its title as the first line of their notes. New-VM cannot
# set notes, so one whose creation was interrupted has none, and is recognized by its directory.
function Test-Ours($Machine) {
    # A user's copy of a guest has the same notes, and an imported one the same name too, so the path must also match.
    if ($Machine.Name -notmatch '^layercost-[\w.-]+$') { return $false }
    if ($Machine.Path -notlike "*\layercost-guests\$($Machine.Name)") { return $false }
    if ($Machine.Notes) { return ($Machine.Notes -split '\r?\n')[0] -ceq $Variables.title }
    $Machine.Path -eq "$($Variables.pool)\$($Machine.Name)"
}

function Get-Guests {
    Get-VM | Where-Object { Test-Ours $_ }
}

# The guest's virtual machine, or nothing. Get-Guest throws instead.
function Find-Guest([string] $Domain) {
    Get-Guests | Where-Object { $_.Name -eq $Domain } | Select-Object -First 1
}

function Get-Guest([string] $Domain) {
    $machine = Find-Guest $Domain
    if (-not $machine) { throw "The guest $Domain does not exist. Run the playbook provision." }
    $machine
}

# One of the values that the lab keeps in a guest's notes, as lines of "name: value" below the title, or $null.
function Get-Note($Machine, [string] $Name) {
    if ("$($Machine.Notes)" -cmatch "(?m)^${Name}: ([^\r\n]+)") { return $Matches[1] }
    $null
}

# The guest's integration service for time synchronization.
function Get-TimeSync($Machine) {
    # The service is found by its id, because its name depends on the language of Windows.
    Get-VMIntegrationService -VM $Machine | Where-Object { $_.Id -like '*2497F4DE-E9FA-4204-80E4-4B75C46419C0' }
}

function Test-UsesDirectory($Machine, [string] $Directory) {
    $paths = @($Machine.Path) + @(Get-VMHardDiskDrive -VM $Machine | ForEach-Object { $_.Path })
    @($paths | Where-Object { Test-Inside $_ $Directory }).Count -gt 0
}

# Throws if a virtual machine that is not the lab's has files in the directory. A user may have renamed a guest, or
# attached its disk to another virtual machine.
function Assert-NoOtherUser([string] $Directory) {
    $others = @(Get-VM | Where-Object { -not (Test-Ours $_) -and (Test-UsesDirectory $_ $Directory) })
    if ($others.Count -gt 0) {
        throw "The virtual machine '$($others[0].Name)' has files in $Directory. Move them first."
    }
}

function Remove-Guest([string] $Domain) {
    $directories = @(Get-GuestDirectory $Domain)
    $machine = Find-Guest $Domain
    # The guest may have been made under another layercost_data_dir.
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
