# Makes a guest's virtual machine, or gives one that is off its settings.

function Set-Guest($Settings) {
    $domain = $Settings.domain
    $directory = Get-GuestDirectory $domain
    Invoke-Change "define $domain" {
        $machine = Find-Guest $domain
        $isNew = -not $machine
        if ($isNew) {
            # Hyper-V adds the machine's name to the path.
            $machine = New-VM -Name $domain -Path $Given.pool -Generation $Settings.generation -NoVHD `
                -MemoryStartupBytes $Settings.memory
        }
        Set-VM -VM $machine -Notes (@($Given.title) + $Settings.notes -join "`n") -CheckpointType Disabled `
            -AutomaticStartAction Nothing -AutomaticStopAction ShutDown
        Set-GuestHardware $machine $Settings
        Set-GuestAdapter $machine $Settings
        if ($Settings.ssh_port) { Add-Forwarding $domain $Settings.address $Settings.ssh_port }
        if ($isNew) {
            Mount-GuestDisks $machine
            if ($Settings.has_seed) { Mount-Seed $machine "$directory\seed.iso" }
            foreach ($pair in $Settings.kvp) { Add-KvpItem $machine $pair.name $pair.data }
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
    # It would step the guest's clock during a trial.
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

function Mount-Seed($Machine, [string] $Path) {
    # Only generation 1 comes with a drive.
    $drive = Get-VMDvdDrive -VM $Machine
    if ($drive) {
        Set-VMDvdDrive -VMDvdDrive $drive -Path $Path
    }
    else {
        Add-VMDvdDrive -VM $Machine -Path $Path -ControllerNumber 0 -ControllerLocation 2
    }
}
