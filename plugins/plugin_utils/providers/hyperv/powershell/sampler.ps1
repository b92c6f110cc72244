# The sampler, which records the machine's load during a trial, and the check for a quiet machine before one. They
# behave like monitor/sampler.sh and engine/shell/monitor.sh. Counters are read through WMI, whose classes have the same
# names in every language, unlike the paths of performance counters.
# $ProcessName is the name under which the controller looks for the sampler's facts and output in the reply.

function Format-Seconds([double] $Seconds) {
    $Seconds.ToString('F4', [Globalization.CultureInfo]::InvariantCulture)
}

# The seconds since 1970, as text.
function Get-Time {
    Format-Seconds (([datetime]::UtcNow.Ticks - ([datetime] '1970-01-01').Ticks) / 1e7)
}

function Get-Sum($Instances, [string] $Property) {
    [decimal] $sum = 0
    foreach ($instance in $Instances) { $sum += $instance.$Property }
    $sum
}

# The raw counters of each instance of a performance class, without the total.
function Get-Counters([string] $Class, [string[]] $Properties) {
    Get-CimInstance -ClassName "Win32_PerfRawData_$Class" -Property ($Properties + 'Name') | Where-Object { $_.Name -ne '_Total' }
}

# The number of logical processors, and their busy and total time so far. These are the hypervisor's counters, because
# those of Windows leave out the guests.
function Get-CpuTimes {
    $all = @(Get-Counters 'HvStats_HyperVHypervisorLogicalProcessor' @('PercentTotalRunTime', 'PercentIdleTime'))
    if (-not $all) { throw 'The hypervisor has no counters for its logical processors.' }
    $busy = Get-Sum $all 'PercentTotalRunTime'
    @{ Count = $all.Count; Busy = $busy; Ticks = $busy + (Get-Sum $all 'PercentIdleTime') }
}

# One sample, as a line of the sampler's output. $Memory is the machine's memory in bytes.
function Get-SampleLine([decimal] $Memory) {
    $uptime = Format-Seconds ([Diagnostics.Stopwatch]::GetTimestamp() / [Diagnostics.Stopwatch]::Frequency)
    $line = "proc $(Get-Time) $uptime"
    $cpu = Get-CpuTimes
    $free = (Get-CimInstance -ClassName Win32_OperatingSystem -Property FreePhysicalMemory).FreePhysicalMemory
    $line += " busy=$($cpu.Busy) ticks=$($cpu.Ticks) memory=$($Memory - 1024 * [decimal] $free)"
    $disks = @(Get-Counters 'PerfDisk_PhysicalDisk' @('DiskReadBytesPersec', 'DiskWriteBytesPersec'))
    if ($disks) { $line += " read=$(Get-Sum $disks 'DiskReadBytesPersec') written=$(Get-Sum $disks 'DiskWriteBytesPersec')" }
    # This class has the physical adapters only.
    $nics = @(Get-Counters 'Tcpip_NetworkInterface' @('BytesReceivedPersec', 'BytesSentPersec'))
    if ($nics) { $line += " received=$(Get-Sum $nics 'BytesReceivedPersec') sent=$(Get-Sum $nics 'BytesSentPersec')" }
    $line
}

# The main loop of the sampler's process, which writes samples to "$Marker.out". It ends after $Seconds, or when the
# file $Marker is deleted.
function Invoke-Sampler([string] $Marker, [double] $Seconds, [double] $Interval) {
    $global:ErrorActionPreference = 'Stop'
    $clock = [Diagnostics.Stopwatch]::StartNew()
    $writer = New-Object IO.StreamWriter -ArgumentList ([IO.File]::Open("$Marker.out", 'Create', 'Write', 'ReadWrite, Delete'))
    $writer.AutoFlush = $true
    try {
        $memory = (Get-CimInstance -ClassName Win32_ComputerSystem -Property TotalPhysicalMemory).TotalPhysicalMemory
        $writer.WriteLine("about $(Get-Time) hypervisor hyperv")
        $writer.WriteLine("about $(Get-Time) cpus $((Get-CpuTimes).Count)")
        while ($clock.Elapsed.TotalSeconds -lt $Seconds -and [IO.File]::Exists($Marker)) {
            $writer.WriteLine((Get-SampleLine $memory))
            Start-Sleep -Milliseconds ([int] (1000 * ($Interval - $clock.Elapsed.TotalSeconds % $Interval)))
        }
    }
    catch { $writer.WriteLine("about $(Get-Time) error $($_.Exception.Message -replace '\s+', ' ')") }
    finally { $writer.Dispose() }
}

function Get-SamplerDirectory {
    "$(Get-StateDirectory)\samplers"
}

# The path of the file whose existence keeps a sampler running.
function Get-SamplerMarker([string] $ProcessName) {
    "$(Get-SamplerDirectory)\$($Variables.attempt)-$ProcessName"
}

# Stops every sampler, by deleting its files. This runs under the lease, so any other sampler was left by a run that
# died.
function Remove-Samplers {
    Remove-Path (Get-SamplerDirectory)
}

# Starts the sampler as a process of its own, and waits for its first sample. This never throws, because a sampler that
# fails should cost only its own metrics, and not the trial.
function Start-Sampler([string] $ProcessName, [long] $SpareSeconds, [double] $Interval) {
    try {
        Remove-Samplers
        New-Directory (Get-SamplerDirectory)
        Write-Text (Get-SamplerMarker $ProcessName) ''
        $functions = foreach ($name in 'Format-Seconds', 'Get-Time', 'Get-Sum', 'Get-Counters', 'Get-CpuTimes', 'Get-SampleLine', 'Invoke-Sampler') {
            "function $name {$((Get-Command -Name $name).Definition)}"
        }
        $seconds = [long] $Variables.seconds_left + $SpareSeconds
        $marker = [Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes((Get-NativePath (Get-SamplerMarker $ProcessName))))
        $call = "Invoke-Sampler ([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('$marker'))) $seconds $(Format-Seconds $Interval)"
        $encoded = [Convert]::ToBase64String([Text.Encoding]::Unicode.GetBytes((@($functions) + $call) -join "`n"))
        # WMI starts the process, because one that the connection started would end with the connection.
        $command = "powershell.exe -NoProfile -NonInteractive -EncodedCommand $encoded"
        $started = Invoke-CimMethod -ClassName Win32_Process -MethodName Create -Arguments @{ CommandLine = $command }
        if ($started.ReturnValue) { throw "Windows answered with the error $($started.ReturnValue)." }
        # PowerShell takes seconds to start, which would count as load.
        foreach ($attempt in 1..150) {
            if ((Read-Samples $ProcessName) -match '(?m)^(proc|about \S+ error) ') { return }
            Start-Sleep -Milliseconds 200
        }
    }
    catch { Send-File "$ProcessName.out" "about $(Get-Time) error The sampler did not start: $($_.Exception.Message -replace '\s+', ' ')`n" }
}

function Read-Samples([string] $ProcessName) {
    $path = Get-NativePath "$(Get-SamplerMarker $ProcessName).out"
    if (-not [IO.File]::Exists($path)) { return '' }
    $reader = New-Object IO.StreamReader -ArgumentList ([IO.File]::Open($path, 'Open', 'Read', 'ReadWrite, Delete'))
    try { $reader.ReadToEnd() }
    finally { $reader.Dispose() }
}

# Adds the sampler's output to the reply, and stops the sampler.
function Send-Samples([string] $ProcessName) {
    try {
        $text = Read-Samples $ProcessName
        if ($text) { Send-File "$ProcessName.out" $text }
        Remove-Path (Get-SamplerMarker $ProcessName)
        Remove-Samplers
    }
    catch { Send-Fact "$ProcessName.left" $_.Exception.Message }
}

# Waits up to $Seconds until the load is at most $MaxLoad, in percent of one CPU, and reports the last reading. $System
# and $MaxSteal are part of the call, but have no meaning on Hyper-V.
function Wait-Quiet([string] $ProcessName, [string] $System, [int] $Seconds, [int] $MaxLoad, [int] $MaxSteal) {
    $clock = [Diagnostics.Stopwatch]::StartNew()
    try {
        do {
            $before = Get-CpuTimes
            Start-Sleep -Milliseconds 500
            $after = Get-CpuTimes
            $load = [int] (100 * $after.Count * ($after.Busy - $before.Busy) / ($after.Ticks - $before.Ticks))
        } while ($load -gt $MaxLoad -and $clock.Elapsed.TotalSeconds -lt $Seconds)
        Send-Fact "$ProcessName.quiet" "$(if ($load -gt $MaxLoad) { 'busy' } else { 'quiet' }) $load 0"
    }
    catch { Send-Fact "$ProcessName.unchecked" $_.Exception.Message }
    Send-Fact "waited.$ProcessName" ([int] [Math]::Floor($clock.Elapsed.TotalSeconds))
}
