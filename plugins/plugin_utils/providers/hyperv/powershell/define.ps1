# A guest's virtual machine and its hardware.

# Makes the guest's virtual machine, or gives an existing one, which must be off, these settings.
function Set-Guest($Settings) {
    $domain = $Settings.domain
    $directory = Get-GuestDirectory $domain
    Invoke-Change "define $domain" {
        $machine = Find-Guest $domain
        $isNew = -not $machine
        if ($isNew) {
            # Hyper-V adds the machine's name to the path.
            $machine = New-VM -Name $domain -Path $Variables.pool -Generation $Settings.generation -NoVHD `
                -MemoryStartupBytes $Settings.memory
        }
        Set-VM -VM $machine -Notes (@($Variables.title) + $Settings.notes -join "`n") -CheckpointType Disabled `
            -AutomaticStartAction Nothing -AutomaticStopAction ShutDown
        Set-GuestHardware $machine $Settings
        Set-GuestAdapter $machine $Settings
        if ($Settings.ssh_port) { Add-Forwarding $domain $Settings.address $Settings.ssh_port }
        if ($isNew) {
            Mount-GuestDisks $machine
            if ($Settings.has_seed) { Mount-Seed $machine "$directory\seed.iso" }
            foreach ($pair in $Settings.kvp) { Add-KvpItem $machine $pair.name $pair.data }
            # Hosts keep the creation hash in a file of this name.
            Write-Text "$directory\birth" $Settings.creation_hash
        }
        Write-Text "$directory\definition" $Settings.definition
    }
    Send-Result
}

function Set-GuestHardware($Machine, $Settings) {
    Set-VMProcessor -VM $Machine -Count $Settings.cpus -Maximum 100
    Set-VMMemory -VM $Machine -DynamicMemoryEnabled $false -StartupBytes $Settings.memory
    Set-VMComPort -VM $Machine -Number 1 -Path "\\.\pipe\$($Machine.Name)"
    # Time synchronization would step the guest's clock during a trial.
    Disable-VMIntegrationService -VMIntegrationService (Get-TimeSync $Machine)
    if ($Settings.secure_boot) {
        Set-VMFirmware -VM $Machine -EnableSecureBoot On -SecureBootTemplate $Settings.secure_boot
    }
    elseif ($Machine.Generation -eq 2) {
        Set-VMFirmware -VM $Machine -EnableSecureBoot Off
    }
}

function Set-GuestAdapter($Machine, $Settings) {
    $switch = Find-Switch $Settings.switch
    if (-not $switch) { throw "The host has no switch '$($Settings.switch)'. Run the playbook provision." }
    $adapter = Get-VMNetworkAdapter -VM $Machine | Select-Object -First 1
    Set-VMNetworkAdapter -VMNetworkAdapter $adapter -StaticMacAddress ($Settings.mac -replace ':')
    if ($adapter.BandwidthSetting) { Set-VMNetworkAdapter -VMNetworkAdapter $adapter -MaximumBandwidth 0 }
    Connect-VMNetworkAdapter -VMNetworkAdapter $adapter -VMSwitch $switch
}

# Inserts the seed, the ISO image with the guest's first-boot configuration.
function Mount-Seed($Machine, [string] $Path) {
    # Only a virtual machine of generation 1 comes with a DVD drive.
    $drive = Get-VMDvdDrive -VM $Machine
    if ($drive) {
        Set-VMDvdDrive -VMDvdDrive $drive -Path $Path
    }
    else {
        Add-VMDvdDrive -VM $Machine -Path $Path -ControllerNumber 0 -ControllerLocation 2
    }
}
