# The host and its guests, as Windows and Hyper-V report them.

function Get-Hardware {
    $computer = Get-CimInstance -ClassName Win32_ComputerSystem
    $processor = Get-CimInstance -ClassName Win32_Processor -Property Name, Architecture | Select-Object -First 1
    $unreachableReason = Get-UnreachableReason
    @{
        UnreachableReason = $unreachableReason
        Name              = "$($computer.Manufacturer) $($computer.Model)".Trim()
        Cpu               = $processor.Name.Trim()
        Architecture      = if ($processor.Architecture -eq 12) { 'aarch64' } else { 'x86_64' }
        # Windows itself may be given only some of the processors that its guests can have.
        Cpus              = [int] $(if ($unreachableReason) { $computer.NumberOfLogicalProcessors } else { (Get-VMHost).LogicalProcessorCount })
        Memory            = [long] $computer.TotalPhysicalMemory
    }
}

# The active power plan, which is known by its id in every language. It is $null for a plan of the user's own.
function Get-PowerPolicy {
    switch -Regex ("$(powercfg.exe /getactivescheme)") {
        '8c5e7fda-e8bf-4a96-9a85-a6e23a8c635c|e9a42b02-d5df-448d-aa00-03f14749eb61' { return 'performance' }
        '381b4222-f694-41f0-9685-ff5bb260df2e' { return 'Balanced' }
        'a1841308-3541-4fab-bc81-f71556f20b4a' { return 'Power saver' }
    }
    $null
}

# Reports the host's system, hardware and data volume, for the record of a run.
function Send-HostDescription {
    $hardware = Get-Hardware
    $system = Get-CimInstance -ClassName Win32_OperatingSystem
    $volume = Get-VolumeOf $Variables.pool
    $foreign = @()
    if (-not $hardware.UnreachableReason) {
        $foreign = @(Get-VM | Where-Object { "$($_.State)" -eq 'Running' -and -not (Test-Ours $_) } | ForEach-Object { $_.Name })
    }
    Send-Json 'host' @{
        boot_id         = Get-BootId
        os              = $system.Caption
        kernel          = $system.Version
        architecture    = $hardware.Architecture
        hardware        = $hardware.Name
        cpu             = $hardware.Cpu
        cpus            = $hardware.Cpus
        memory          = $hardware.Memory
        governor        = Get-PowerPolicy
        running_foreign = $foreign
        # With Hyper-V, Windows always runs on a hypervisor, so only the firmware's names show a nested host.
        is_nested       = $hardware.Name -match 'Virtual|VMware|KVM|QEMU|Xen|OpenStack|Compute Engine|EC2 (?!\S*metal)'
        data            = @{
            path       = $Variables.pool
            device     = $volume.DeviceID
            source     = $volume.Name
            filesystem = $volume.FileSystem
            size       = [long] $volume.Capacity
            free       = [long] $volume.FreeSpace
        }
    }
}

# The settings of a guest's network adapter, and its forwarded ssh port.
function Get-NetworkSettings($Machine) {
    $adapter = Get-VMNetworkAdapter -VM $Machine | Select-Object -First 1
    $switch = Get-VMSwitch | Where-Object { $_.Id -eq $adapter.SwitchId }
    $forwarding = Find-Forwarding (Get-Note $Machine 'address') | Select-Object -First 1
    $rate = if ($adapter.BandwidthSetting) { $adapter.BandwidthSetting.MaximumBandwidth }
    $settings = @{ switch = $null; network = $null; ssh_port = $null; nic_rate = $null }
    $settings.mac = $adapter.MacAddress.ToLowerInvariant() -replace '(..)(?!$)', '$1:'
    $settings.nic_model = if ($adapter.IsLegacy) { 'legacy' } else { 'netvsc' }
    if ($rate) { $settings.nic_rate = [long] $rate }
    if ($switch) {
        $settings.switch = $switch.Name
        $settings.network = if ("$($switch.SwitchType)" -eq 'External') { 'bridge' } else { 'nat' }
    }
    if ($forwarding) { $settings.ssh_port = [int] $forwarding.ExternalPort }
    $settings
}

# A guest's actual settings, with the fields of GuestState in providers/base.py.
function Get-GuestState($Machine) {
    $directory = Get-GuestDirectory $Machine.Name
    $processor = Get-VMProcessor -VM $Machine
    $memory = Get-VMMemory -VM $Machine
    $settings = (Get-NetworkSettings $Machine) + @{
        accelerator        = 'hyperv'
        system             = Get-Note $Machine 'system'
        release            = Get-Note $Machine 'release'
        image              = Get-Note $Machine 'image'
        machine_type       = "generation $($Machine.Generation)"
        secure_boot        = $null
        cpus               = [int] $processor.Count
        cpu_limit_pct      = [int] $processor.Maximum
        pinning            = @()
        memory             = [long] $memory.Startup
        has_dynamic_memory = [bool] $memory.DynamicMemoryEnabled
        has_time_sync      = [bool] (Get-TimeSync $Machine).Enabled
        disk_bus           = 'scsi'
        disk_cache         = 'none'
        # A guest whose reset was cut off counts as having no disks.
        disk_size          = 0
        preallocation      = 'none'
    }
    if ($Machine.Generation -eq 2) {
        $firmware = Get-VMFirmware -VM $Machine
        if ("$($firmware.SecureBoot)" -eq 'On') { $settings.secure_boot = $firmware.SecureBootTemplate }
    }
    $found = @{
        settings      = $settings
        device        = $null
        is_allocated  = $false
        creation_hash = Read-Text "$directory\birth"
        definition    = Read-Text "$directory\definition"
        contents      = Read-Text "$directory\checkpoint\contents"
    }
    $drive = Get-DataDrive $Machine
    if ($drive -and (Test-DisksAttached $Machine)) {
        $disk = Get-VHD -Path $drive.Path
        $settings.disk_size = [long] $disk.Size
        $found.device = (Get-VolumeOf $drive.Path).DeviceID
        $found.is_allocated = "$($disk.VhdType)" -eq 'Fixed'
        if ($found.is_allocated) { $settings.preallocation = 'full' }
    }
    $found
}

# Reports the fields of HostState in providers/base.py, with details of the guests that its arguments name. On a host
# without Hyper-V it does not fail, but gives the reason.
function Send-HostState {
    $domains = $args
    $hardware = Get-Hardware
    $hostState = @{
        architecture       = $hardware.Architecture
        cpus               = @(0..($hardware.Cpus - 1))
        online             = @(0..($hardware.Cpus - 1))
        memory             = $hardware.Memory
        unreachable_reason = $hardware.UnreachableReason
        with_files         = @()
        states             = @{}
        foreign            = @()
        details            = @{}
    }
    if (Test-Path -LiteralPath $Variables.pool) {
        $directories = Get-ChildItem -LiteralPath $Variables.pool -Directory -Filter 'layercost-*'
        $hostState.with_files = @($directories | ForEach-Object { $_.Name })
    }
    if (-not $hardware.UnreachableReason) {
        $hostState.version = "Hyper-V $((Get-CimInstance -ClassName Win32_OperatingSystem).Version)"
        foreach ($machine in @(Get-VM)) {
            if (-not (Test-Ours $machine)) {
                $hostState.foreign += $machine.Name
                continue
            }
            $state = "$($machine.State)".ToLowerInvariant()
            $hostState.states[$machine.Name] = if ($state -in 'running', 'paused', 'saved') { $state } else { 'off' }
            if ($machine.Name -in $domains) { $hostState.details[$machine.Name] = Get-GuestState $machine }
        }
    }
    Send-Json 'inspect' $hostState
}
