# A guest's disks: a differencing disk on a base image that guests share, and a fixed one for data.

function Get-ImagePath([string] $Sha256) {
    "$($Variables.pool)\images\$Sha256.vhdx"
}

# Reports whether the host has a base image, and where to upload it. After an upload, it checks the file and renames it.
# An image gets its name only once it is known to be complete, because differencing disks trust their parent.
function Add-Image($Settings) {
    $image = Get-ImagePath $Settings.sha256
    $upload = "$image.partial"
    if ($Settings.is_uploaded -and -not (Test-Path -LiteralPath $image)) {
        if ((Get-FileHash -LiteralPath $upload -Algorithm SHA256).Hash -ne $Settings.sha256) {
            Remove-Path $upload
            throw "The image $upload arrived damaged, and is deleted. Run the playbook again."
        }
        Invoke-Change "add the image $image" { Move-Item -LiteralPath $upload -Destination $image }
    }
    Send-Result @{ exists = Test-Path -LiteralPath $image; upload = $upload }
}

function Assert-DisksFit([string] $Directory, [long] $DataSize) {
    $free = (Get-VolumeOf $Directory).FreeSpace
    # The old data disk will be replaced, so its space counts as free.
    if (Test-Path -LiteralPath "$Directory\data.vhdx") { $free += (Get-VHD -Path "$Directory\data.vhdx").FileSize }
    if ($DataSize + 1GB -gt $free) {
        throw ("Too little disk: $Directory needs $([long] ($DataSize / 1MB) + 1024) MiB, and its volume has " +
            "$([long] ($free / 1MB)) MiB free. Lower guest_disk_size, or set the host's layercost_data_dir.")
    }
}

function New-GuestDisks($Settings) {
    $directory = Get-GuestDirectory $Settings.domain
    Assert-DisksFit $directory $Settings.data_size
    Invoke-Change "make the disks of $($Settings.domain)" {
        $image = Get-ImagePath $Settings.sha256
        $size = [Math]::Max([long] $Settings.system_size, [long] (Get-VHD -Path $image).Size)
        New-Directory $directory
        New-VHD -Path "$directory\system.vhdx" -ParentPath $image -Differencing -SizeBytes $size
        New-VHD -Path "$directory\data.vhdx" -Fixed -SizeBytes $Settings.data_size
    }
    Send-Result
}

function Get-DataDrive($Machine) {
    Get-VMHardDiskDrive -VM $Machine | Where-Object { "$($_.ControllerType)" -eq 'SCSI' -and $_.ControllerLocation -eq 1 }
}

# Whether the virtual machine has both of its disks, and their files exist.
function Test-DisksAttached($Machine) {
    @(Get-VMHardDiskDrive -VM $Machine | Where-Object { $_.Path -and (Test-Path -LiteralPath $_.Path) }).Count -ge 2
}

function Dismount-GuestDisks($Machine) {
    foreach ($drive in @(Get-VMHardDiskDrive -VM $Machine)) { Remove-VMHardDiskDrive -VMHardDiskDrive $drive }
}

# Attaches both disks, and boots from the system disk. Attaching also lets the virtual machine's account open the files.
function Mount-GuestDisks($Machine) {
    $directory = Get-GuestDirectory $Machine.Name
    # Generation 1 boots only from IDE. Linux then drives that disk over VMBus all the same.
    $bus = if ($Machine.Generation -eq 1) { 'IDE' } else { 'SCSI' }
    $system = Add-VMHardDiskDrive -VM $Machine -Path "$directory\system.vhdx" -ControllerType $bus `
        -ControllerNumber 0 -ControllerLocation 0 -Passthru
    Add-VMHardDiskDrive -VM $Machine -Path "$directory\data.vhdx" -ControllerType SCSI `
        -ControllerNumber 0 -ControllerLocation 1
    if ($Machine.Generation -eq 1) {
        Set-VMBios -VM $Machine -StartupOrder IDE, CD, LegacyNetworkAdapter, Floppy
    }
    else {
        Set-VMFirmware -VM $Machine -FirstBootDevice $system
    }
}
