# The sampler and the check for a quiet machine, as in monitor/sampler.sh and engine/shell/monitor.sh. WMI's classes have the same
# names in every language, which the paths of performance counters have not.

function Format-Seconds([double] $Seconds) {
    $Seconds.ToString('F4', [Globalization.CultureInfo]::InvariantCulture)
}

function Get-Time {
    Format-Seconds (([datetime]::UtcNow.Ticks - ([datetime] '1970-01-01').Ticks) / 1e7)
}

function Get-Sum($Instances, [string] $Property) {
    [decimal] $sum = 0
    foreach ($instance in $Instances) { $sum += $instance.$Property }
    $sum
}

function Get-Counters([string] $Class, [string[]] $Properties) {
    Get-CimInstance -ClassName "Win32_PerfRawData_$Class" -Property ($Properties + 'Name') | Where-Object { $_.Name -ne '_Total' }
}

# Windows' own processor counters know nothing of the guests.
function Get-CpuTimes {
    $all = @(Get-Counters 'HvStats_HyperVHypervisorLogicalProcessor' @('PercentTotalRunTime', 'PercentIdleTime'))
    if (-not $all) { throw 'The hypervisor has no counters for its logical processors.' }
    $busy = Get-Sum $all 'PercentTotalRunTime'
    @{ Count = $all.Count; Busy = $busy; Ticks = $busy + (Get-Sum $all 'PercentIdleTime') }
}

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

# The process that Start-Sampler starts. It ends at its deadline, or when the file $Mark is gone.
function Invoke-Sampler([string] $Mark, [double] $Seconds, [double] $Interval) {
    $ErrorActionPreference = 'Stop'
    $clock = [Diagnostics.Stopwatch]::StartNew()
    $writer = New-Object IO.StreamWriter -ArgumentList ([IO.File]::Open("$Mark.out", 'Create', 'Write', 'ReadWrite, Delete'))
    $writer.AutoFlush = $true
    try {
        $memory = (Get-CimInstance -ClassName Win32_ComputerSystem -Property TotalPhysicalMemory).TotalPhysicalMemory
        $writer.WriteLine("about $(Get-Time) hypervisor hyperv")
        $writer.WriteLine("about $(Get-Time) cpus $((Get-CpuTimes).Count)")
        while ($clock.Elapsed.TotalSeconds -lt $Seconds -and [IO.File]::Exists($Mark)) {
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

function Get-SamplerMark([string] $Side) {
    "$(Get-SamplerDirectory)\$($Given.attempt)-$Side"
}

# Under the lease, any other sampler was left by a run that died.
function Remove-Samplers {
    Remove-Path (Get-SamplerDirectory)
}

# Nothing here throws, since a sampler that fails costs its metrics and not the trial.
function Start-Sampler([string] $Side, [long] $SpareSeconds, [double] $Interval) {
    try {
        Remove-Samplers
        New-Directory (Get-SamplerDirectory)
        Write-Text (Get-SamplerMark $Side) ''
        $functions = foreach ($name in 'Format-Seconds', 'Get-Time', 'Get-Sum', 'Get-Counters', 'Get-CpuTimes', 'Get-SampleLine', 'Invoke-Sampler') {
            "function $name {$((Get-Command -Name $name).Definition)}"
        }
        $seconds = [long] $Given.seconds_left + $SpareSeconds
        $mark = [Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes((Get-NativePath (Get-SamplerMark $Side))))
        $call = "Invoke-Sampler ([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('$mark'))) $seconds $(Format-Seconds $Interval)"
        $encoded = [Convert]::ToBase64String([Text.Encoding]::Unicode.GetBytes((@($functions) + $call) -join "`n"))
        # Through WMI, since a process that the connection started would end with it.
        $command = "powershell.exe -NoProfile -NonInteractive -EncodedCommand $encoded"
        $started = Invoke-CimMethod -ClassName Win32_Process -MethodName Create -Arguments @{ CommandLine = $command }
        if ($started.ReturnValue) { throw "Windows answered with the error $($started.ReturnValue)." }
        # PowerShell takes seconds to start, which would count as load.
        foreach ($attempt in 1..150) {
            if ((Read-Samples $Side) -match '(?m)^(proc|about \S+ error) ') { return }
            Start-Sleep -Milliseconds 200
        }
    }
    catch { Send-File "$Side.out" "about $(Get-Time) error The sampler did not start: $($_.Exception.Message -replace '\s+', ' ')`n" }
}

function Read-Samples([string] $Side) {
    $path = Get-NativePath "$(Get-SamplerMark $Side).out"
    if (-not [IO.File]::Exists($path)) { return '' }
    $reader = New-Object IO.StreamReader -ArgumentList ([IO.File]::Open($path, 'Open', 'Read', 'ReadWrite, Delete'))
    try { $reader.ReadToEnd() }
    finally { $reader.Dispose() }
}

function Send-Samples([string] $Side) {
    try {
        $text = Read-Samples $Side
        if ($text) { Send-File "$Side.out" $text }
        Remove-Path (Get-SamplerMark $Side)
        Remove-Samplers
    }
    catch { Send-Fact "$Side.left" $_.Exception.Message }
}

function Wait-Quiet([string] $Side, [string] $System, [int] $Seconds, [int] $MostLoad, [int] $MostSteal) {
    $clock = [Diagnostics.Stopwatch]::StartNew()
    try {
        do {
            $before = Get-CpuTimes
            Start-Sleep -Milliseconds 500
            $after = Get-CpuTimes
            $load = [int] (100 * $after.Count * ($after.Busy - $before.Busy) / ($after.Ticks - $before.Ticks))
        } while ($load -gt $MostLoad -and $clock.Elapsed.TotalSeconds -lt $Seconds)
        Send-Fact "$Side.quiet" "$(if ($load -gt $MostLoad) { 'busy' } else { 'quiet' }) $load 0"
    }
    catch { Send-Fact "$Side.unchecked" $_.Exception.Message }
    Send-Fact "waited.$Side" ([int] [Math]::Floor($clock.Elapsed.TotalSeconds))
}
