# A guest's checkpoint is a copy of both of its disks, to which a reset returns. It is not one of Hyper-V's own
# checkpoints, because that would put a differencing disk over the data disk, and every disk trial would measure it.

# Copies the disks, and starts the guest again. $Contents is a text that says what is provisioned on them.
function Save-Checkpoint([string] $Domain, [string] $Contents) {
    $directory = Get-GuestDirectory $Domain
    $partial = "$directory\checkpoint.partial"
    # The guest is saved and not paused, because a paused guest still holds its disks open.
    Save-Guest (Get-Guest $Domain)
    try {
        Invoke-Change "copy the disks of $Domain" {
            Remove-Path $partial
            New-Directory $partial
            Copy-Item -LiteralPath "$directory\system.vhdx" -Destination "$partial\system.vhdx"
            Convert-VHD -Path "$directory\data.vhdx" -DestinationPath "$partial\data.vhdx" -VHDType Dynamic
            Write-Text "$partial\contents" $Contents
            Remove-Path "$directory\checkpoint"
            Move-Item -LiteralPath $partial -Destination "$directory\checkpoint"
        }
    }
    finally {
        Remove-Path $partial
        Invoke-Change "start $Domain" { Start-VM -VM (Get-Guest $Domain) }
    }
}

# Powers the guest off, and replaces its disks with copies of the checkpoint's. They are attached last, so that a guest
# whose reset was interrupted cannot start.
function Restore-Checkpoint([string] $Domain) {
    $directory = Get-GuestDirectory $Domain
    $machine = Get-Guest $Domain
    if (-not (Test-Path -LiteralPath "$directory\checkpoint\contents")) {
        throw "The guest $Domain was never provisioned to its end. Run the playbook provision."
    }
    Stop-Machine $machine
    Invoke-Change "restore the disks of $Domain" {
        Dismount-GuestDisks $machine
        Remove-Path "$directory\system.vhdx"
        Remove-Path "$directory\data.vhdx"
        Convert-VHD -Path "$directory\checkpoint\data.vhdx" -DestinationPath "$directory\data.vhdx" -VHDType Fixed
        Copy-Item -LiteralPath "$directory\checkpoint\system.vhdx" -Destination "$directory\system.vhdx"
        Mount-GuestDisks $machine
    }
}
