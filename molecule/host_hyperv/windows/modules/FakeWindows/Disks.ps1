# Virtual disks and drives. An uploaded image is a real VHDX. A disk that is made here is a JSON file that describes one.

function Assert-FakeFile([string] $Path) {
    if (-not [IO.File]::Exists((Get-FakeNativePath $Path))) { throw "The system cannot find the file $Path." }
}

function Assert-FakeUnlocked([string] $Path) {
    $open = $State.machines | Where-Object State -In Running, Paused | ForEach-Object Drives | ForEach-Object Path
    if ($open | Where-Object { "$_\".StartsWith("$Path\") }) { throw "$Path is being used by another process." }
}

function Read-FakeDisk([string] $Path) {
    Assert-FakeFile $Path
    $file = Get-FakeNativePath $Path
    if ([IO.FileInfo]::new($file).Length -lt 64KB) { return ConvertFrom-Json -AsHashtable ([IO.File]::ReadAllText($file)) }
    $about = qemu-img info -f vhdx --output=json $file | ConvertFrom-Json
    if (-not $about) { throw "The file $Path is corrupted and unreadable." }
    @{ VhdType = 'Dynamic'; Size = $about.'virtual-size'; ParentPath = '' }
}

function Write-FakeDisk([string] $Path, $Disk) {
    if ($Path -notlike '*.vhdx') { throw "$Path has not the extension of a virtual disk." }
    if ([IO.File]::Exists((Get-FakeNativePath $Path))) { throw "The file $Path exists." }
    [IO.File]::WriteAllText((Get-FakeNativePath $Path), (ConvertTo-Json -InputObject $Disk))
    Save-FakeState
}

function Get-VHD {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [string[]] $Path)
    $disk = Read-FakeDisk $Path[0]
    [pscustomobject] @{ VhdType = $disk.VhdType; Size = [uint64] $disk.Size; FileSize = $disk.VhdType -eq 'Fixed' ? $disk.Size : 4MB }
}

function New-VHD {
    [CmdletBinding(PositionalBinding = $false)]
    param(
        [Parameter(Mandatory)] [string[]] $Path,
        [Parameter(Mandatory, ParameterSetName = 'Fixed')] [Parameter(ParameterSetName = 'Differencing')] [uint64] $SizeBytes,
        [Parameter(Mandatory, ParameterSetName = 'Fixed')] [switch] $Fixed,
        [Parameter(Mandatory, ParameterSetName = 'Differencing')] [string] $ParentPath,
        [Parameter(ParameterSetName = 'Differencing')] [switch] $Differencing
    )
    Start-FakeChange
    if ($ParentPath -and $SizeBytes -lt (Read-FakeDisk $ParentPath).Size) { throw 'A disk cannot be smaller than its parent.' }
    Write-FakeDisk $Path[0] @{ VhdType = $PSCmdlet.ParameterSetName; Size = $SizeBytes; ParentPath = $ParentPath }
}

function Convert-VHD {
    [CmdletBinding(PositionalBinding = $false)]
    param(
        [Parameter(Mandatory)] [string] $Path,
        [Parameter(Mandatory)] [string] $DestinationPath,
        [ValidateSet('Fixed', 'Dynamic')] [string] $VHDType
    )
    Start-FakeChange
    Assert-FakeUnlocked $Path
    $disk = Read-FakeDisk $Path
    $disk.VhdType = $VHDType
    Write-FakeDisk $DestinationPath $disk
}

# Linux would let a file in use be deleted.
function Remove-Item {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Position = 0)] [string[]] $Path, [string[]] $LiteralPath, [switch] $Recurse, [switch] $Force)
    Assert-FakeUnlocked "$Path$LiteralPath"
    Microsoft.PowerShell.Management\Remove-Item @PSBoundParameters
}

function Add-FakeDrive([string] $Id, [string] $Kind, [string] $Slot, [string] $Path) {
    $machine = Get-FakeMachine $Id Off
    Assert-FakeFile $Path
    if ($Slot -notmatch ($machine.Generation -eq 1 ? '^(IDE [01] [01]|SCSI 0 \d+)$' : '^SCSI 0 \d+$')) { throw "There is no controller for $Slot." }
    if ($Slot -in $machine.Drives.Slot) { throw "The location $Slot is in use." }
    $machine.Drives += @{ Kind = $Kind; Slot = $Slot; Path = $Path }
    Save-FakeState
}

function Get-FakeDrives([string] $Id, [string] $Kind, [string] $Type) {
    foreach ($drive in (Get-FakeMachine $Id).Drives | Where-Object Kind -EQ $Kind) {
        $bus, $null, $location = -split $drive.Slot
        New-FakeObject $Type @{ VMId = $Id; Slot = $drive.Slot; Path = $drive.Path; ControllerType = $bus; ControllerLocation = [int] $location }
    }
}

function Get-VMHardDiskDrive {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM)
    Get-FakeDrives $VM.Id Disk HardDiskDrive
}

function Add-VMHardDiskDrive {
    [CmdletBinding(PositionalBinding = $false)]
    param(
        [Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM,
        [ValidateSet('IDE', 'SCSI')] [string] $ControllerType,
        [int] $ControllerNumber, [int] $ControllerLocation, [string] $Path, [switch] $Passthru
    )
    Start-FakeChange
    Add-FakeDrive $VM.Id Disk "$ControllerType $ControllerNumber $ControllerLocation" $Path
    if ($Passthru) { Get-FakeDrives $VM.Id Disk HardDiskDrive | Where-Object Path -EQ $Path }
}

function Remove-VMHardDiskDrive {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('HardDiskDrive')] [object[]] $VMHardDiskDrive)
    Start-FakeChange
    $machine = Get-FakeMachine $VMHardDiskDrive.VMId Off
    $machine.Drives = @($machine.Drives | Where-Object Slot -NE $VMHardDiskDrive.Slot)
    if ($machine.FirstBoot -eq $VMHardDiskDrive.Slot) { $machine.FirstBoot = 'NetworkAdapter' }
    Save-FakeState
}

function Get-VMDvdDrive {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM)
    Get-FakeDrives $VM.Id Dvd DvdDrive
}

function Add-VMDvdDrive {
    [CmdletBinding(PositionalBinding = $false)]
    param(
        [Parameter(Mandatory)] [PSTypeName('VirtualMachine')] [object[]] $VM,
        [int] $ControllerNumber, [int] $ControllerLocation, [string] $Path
    )
    Start-FakeChange
    Add-FakeDrive $VM.Id Dvd "$($VM.Generation -eq 1 ? 'IDE' : 'SCSI') $ControllerNumber $ControllerLocation" $Path
}

function Set-VMDvdDrive {
    [CmdletBinding(PositionalBinding = $false)]
    param([Parameter(Mandatory)] [PSTypeName('DvdDrive')] [object[]] $VMDvdDrive, [string] $Path)
    Start-FakeChange
    Assert-FakeFile $Path
    ((Get-FakeMachine $VMDvdDrive.VMId).Drives | Where-Object Slot -EQ $VMDvdDrive.Slot).Path = $Path
    Save-FakeState
}
