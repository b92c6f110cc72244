# Features, WMI, and the programs that are called.

function Get-WindowsFeature {
    [CmdletBinding(PositionalBinding = $false)]
    param([string[]] $Name)
    foreach ($each in $Name) { [pscustomobject] @{ Name = $each; InstallState = $State.features[$each] } }
}

function Install-WindowsFeature {
    [CmdletBinding(PositionalBinding = $false, SupportsShouldProcess)]
    param(
        [Parameter(Mandatory)] [ValidateSet('Hyper-V', 'Hyper-V-PowerShell')] [object[]] $Name,
        [switch] $IncludeAllSubFeature, [switch] $IncludeManagementTools, [switch] $Restart
    )
    if ($Restart) { throw 'The test allows no restart here.' }
    $missing = @($Name | Where-Object { $State.features[$_] -eq 'Available' })
    if ($missing -and -not $WhatIfPreference) {
        Start-FakeChange
        foreach ($each in $missing) { $State.features[$each] = if ($each -eq 'Hyper-V') { 'InstallPending' } else { 'Installed' } }
        Save-FakeState
    }
    $results = foreach ($each in $missing) {
        @{ Id = 1; DisplayName = $each; Message = @(); RestartNeeded = $each -eq 'Hyper-V'; SkipReason = 'NotSkipped'; Success = $true }
    }
    $needsRestart = if ($missing -contains 'Hyper-V') { 'Yes' } else { 'No' }
    [pscustomobject] @{ Success = $true; ExitCode = 'Success'; RestartNeeded = $needsRestart; FeatureResult = @($results) }
}

Set-Item -LiteralPath 'Function:shutdown.exe' -Value {
    if ($args[0] -ne '/r') { throw 'Only a reboot is expected.' }
    $State.changes += 'reboot'
    $State.boots += 1
    # win_reboot waits for this key.
    $null = [IO.Directory]::CreateDirectory("$Root/HKLM/SOFTWARE/Microsoft/Windows NT/CurrentVersion/Winlogon/AutoLogonChecked")
    if ($State.features['Hyper-V'] -eq 'InstallPending') { $State.features['Hyper-V'] = 'Installed' }
    Save-FakeState
    $global:LASTEXITCODE = 0
}
New-Alias -Name 'C:\Windows\System32\shutdown.exe' -Value 'shutdown.exe' -Scope Global

function icacls.exe {
    Start-FakeChange
    $path, $options = $args
    $isUnderstood = @($options -notmatch '^(/inheritance:r|/grant:r|\*S-[\d-]+:\(OI\)\(CI\)F)$').Count -eq 0
    $global:LASTEXITCODE = if ($isUnderstood -and [IO.Directory]::Exists((Get-FakeNativePath $path))) { 0 } else { 87 }
    $State.permissions[$path] = $options
    Save-FakeState
}

# It answers in German, since only the plan's id is the same in every language.
function powercfg.exe {
    if ("$args" -ne '/getactivescheme') { throw 'Only the active scheme is expected to be read.' }
    "GUID des Energieschemas: $($State.power_plan)  (Ein Name)"
}

function Get-FakeFreeMemory {
    $taken = $State.machines | Where-Object State -In Running, Paused | ForEach-Object Memory | Measure-Object -Sum
    $State.memory - 2GB - $taken.Sum
}

function Get-CimInstance {
    [CmdletBinding(PositionalBinding = $false, DefaultParameterSetName = 'Class')]
    param(
        [Parameter(Mandatory, ParameterSetName = 'Class')] [string] $ClassName,
        [Parameter(ParameterSetName = 'Class')] [string] $Namespace = 'root\cimv2',
        [Parameter(ParameterSetName = 'Class')] [string] $Filter,
        [Parameter(ParameterSetName = 'Class')] [string[]] $Property,
        [Parameter(Mandatory, ParameterSetName = 'Instance')] [PSTypeName('CimInstance')] $InputObject
    )
    if ($InputObject) { return New-FakeObject CimInstance $InputObject.Outcome }
    $booted = [datetime]::new(2026, 1, 1).AddHours($State.boots)
    $instances = switch ("${Namespace}:$ClassName") {
        'root\cimv2:Win32_OperatingSystem' {
            @{ Version = "10.0.$($State.build)"; BuildNumber = "$($State.build)"; Caption = $State.caption } +
            @{ ProductType = $State.product_type; FreePhysicalMemory = [uint64] ((Get-FakeFreeMemory) / 1KB); LastBootUpTime = $booted }
        }
        'root\cimv2:Win32_ComputerSystem' {
            @{ Manufacturer = 'Acme'; Model = $State.model; NumberOfLogicalProcessors = 2; TotalPhysicalMemory = [uint64] $State.memory } +
            @{ HypervisorPresent = $State.features['Hyper-V'] -eq 'Installed' -and $State.can_virtualize }
        }
        'root\cimv2:Win32_Processor' {
            # This computer's, so that it can stand for the same machine under Linux. Windows pads the name.
            $name = [regex]::Match([IO.File]::ReadAllText('/proc/cpuinfo'), 'model name\s*: (.*)').Groups[1].Value
            @{ Name = "$name  "; Architecture = [uint16] 9 }
        }
        'root\cimv2:Win32_Process' { @{ ProcessId = 4; CreationDate = $booted }, @{ ProcessId = 8; CreationDate = Get-Date } }
        'root\cimv2:Win32_Volume' {
            foreach ($name in 'C:\', 'D:\', 'D:\mounted\', '\\?\Volume{0}\') {
                @{ Name = $name; DeviceID = "\\?\Volume{$name}\"; FileSystem = 'NTFS'; Capacity = [uint64] 500GB; FreeSpace = [uint64] $State.free }
            }
        }
        # The processors are this computer's own, in Windows' units of 100 ns.
        'root\cimv2:Win32_PerfRawData_HvStats_HyperVHypervisorLogicalProcessor' {
            foreach ($line in [IO.File]::ReadAllLines('/proc/stat') -match '^cpu') {
                $name, [uint64[]] $ticks = -split $line
                @{ Name = $name -eq 'cpu' ? '_Total' : $name.Replace('cpu', 'Hv LP ') } +
                @{ PercentTotalRunTime = [uint64] (1e5 * ($ticks[0] + $ticks[1] + $ticks[2])); PercentIdleTime = [uint64] (1e5 * ($ticks[3] + $ticks[4])) }
            }
        }
        # Each of two disks reads 1 MB and writes 2 MB a second, and the NIC has a tenth of that.
        'root\cimv2:Win32_PerfRawData_PerfDisk_PhysicalDisk' {
            $bytes = [uint64] (1000 * [Environment]::TickCount64)
            foreach ($name in '0 C:', '1 D:', '_Total') { @{ Name = $name; DiskReadBytesPersec = $bytes; DiskWriteBytesPersec = 2 * $bytes } }
        }
        'root\cimv2:Win32_PerfRawData_Tcpip_NetworkInterface' {
            $bytes = [uint64] (100 * [Environment]::TickCount64)
            @{ Name = 'Acme NIC'; BytesReceivedPersec = $bytes; BytesSentPersec = 2 * $bytes }
        }
        'root\virtualization\v2:Msvm_VirtualSystemManagementService' { @{ Name = 'vmms' } }
        'root\virtualization\v2:Msvm_ComputerSystem' { foreach ($machine in $State.machines) { @{ Name = $machine.Id } } }
        default { throw "Invalid class $_" }
    }
    if ($Filter -and $Filter -notmatch "^(\w+) = (?:'([^']*)'|(\d+))$") { throw "Invalid query: $Filter" }
    foreach ($instance in $instances) {
        if ($Filter -and "$($instance[$Matches[1]])" -ne "$($Matches[2])$($Matches[3])") { continue }
        # WMI leaves empty what was not asked for.
        foreach ($key in @($instance.Keys)) { if ($Property -and $key -notin $Property) { $instance[$key] = $null } }
        New-FakeObject CimInstance $instance
    }
}

function Start-FakeProcess([string] $Line) {
    if ($Line.Length -gt 32767 -or $Line -notmatch '^powershell.exe -NoProfile -NonInteractive -EncodedCommand (\S+)$') {
        return [pscustomobject] @{ ReturnValue = [uint32] 21 }
    }
    $script = "Import-Module FakeWindows -DisableNameChecking; [cultureinfo]::CurrentCulture = 'de-DE'`n" +
    [Text.Encoding]::Unicode.GetString([Convert]::FromBase64String($Matches[1]))
    $encoded = [Convert]::ToBase64String([Text.Encoding]::Unicode.GetBytes($script))
    sh -c 'setsid -f "$@" </dev/null >/dev/null 2>&1' sh "$PSHOME/pwsh" -NoProfile -NonInteractive -EncodedCommand $encoded
    [pscustomobject] @{ ReturnValue = [uint32] 0 }
}

function Invoke-CimMethod {
    [CmdletBinding(PositionalBinding = $false)]
    param(
        [Parameter(Mandatory, ParameterSetName = 'Instance')] [PSTypeName('CimInstance')] $InputObject,
        [Parameter(Mandatory, ParameterSetName = 'Class')] [ValidateSet('Win32_Process')] [string] $ClassName,
        [Parameter(Mandatory)] [ValidateSet('AddKvpItems', 'Create')] [string] $MethodName,
        [Collections.IDictionary] $Arguments
    )
    Start-FakeChange
    if ($ClassName) { return Start-FakeProcess $Arguments.CommandLine }
    if ($InputObject.Name -ne 'vmms' -or $Arguments.Count -ne 2 -or $Arguments.DataItems -isnot [string[]]) { throw 'Invalid method parameter(s)' }
    $machine = Get-FakeMachine $Arguments.TargetSystem.Name
    $instance = ([xml] $Arguments.DataItems[0]).INSTANCE
    $item = @{}
    foreach ($each in $instance.PROPERTY) { $item[$each.GetAttribute('NAME')] = $each.SelectSingleNode('VALUE').InnerText }
    $isValid = $instance.CLASSNAME -eq 'Msvm_KvpExchangeDataItem' -and $item.Source -eq '0' -and $item.Data.Length -lt 1024
    $outcome = @{ JobState = 10; ErrorCode = 32773; ErrorDescription = 'Illegal argument' }
    if ($isValid -and -not $machine.Kvp.Contains($item.Name) -and $State.failing -notcontains 'AddKvpItems') {
        $machine.Kvp[$item.Name] = $item.Data
        $outcome = @{ JobState = 7; ErrorCode = 0; ErrorDescription = '' }
    }
    Save-FakeState
    [pscustomobject] @{ ReturnValue = [uint32] 4096; Job = New-FakeObject CimInstance @{ Outcome = $outcome } }
}
