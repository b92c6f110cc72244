# The lease of a machine, which lets one run at a time measure on it. It behaves like engine/shell/lease.sh.
# A claim is the line "OWNER BOOT-ID EXPIRY", with the expiry in seconds since the boot. The lease's file has two lines:
# the holder's claim, and that of the run which is next. It is opened exclusively, which serves as the lock.

# A text that identifies this boot: the start time of the process System. LastBootUpTime would move when the clock is
# set.
function Get-BootId {
    $system = Get-CimInstance -ClassName Win32_Process -Filter 'ProcessId = 4' -Property CreationDate
    [string] $system.CreationDate.ToUniversalTime().Ticks
}

function Get-SecondsSinceBoot {
    [long] ([Diagnostics.Stopwatch]::GetTimestamp() / [Diagnostics.Stopwatch]::Frequency)
}

function Get-LeasePath {
    "$(Get-StateDirectory)\lease"
}

# Opens the lease's file exclusively, and waits up to ten seconds for another process to close it.
function Open-Lease {
    New-Directory (Get-StateDirectory)
    $path = Get-NativePath (Get-LeasePath)
    foreach ($attempt in 1..100) {
        try { return [IO.File]::Open($path, 'OpenOrCreate', 'ReadWrite', 'None') }
        catch [IO.IOException] { Start-Sleep -Milliseconds 100 }
    }
    throw "Cannot write the lease $(Get-LeasePath): another program keeps it open."
}

# Calls $Work with a table of the claims Held and Next while the file is locked, and writes back what it leaves there.
function Edit-Lease([scriptblock] $Work) {
    $file = Open-Lease
    try {
        $lines = @((New-Object IO.StreamReader -ArgumentList $file).ReadToEnd() -split "`n") + ''
        $claims = @{ Held = $lines[0]; Next = $lines[1] }
        & $Work $claims
        $bytes = [Text.Encoding]::UTF8.GetBytes("$($claims.Held)`n$($claims.Next)")
        $file.Position = 0
        $file.Write($bytes, 0, $bytes.Length)
        $file.SetLength($bytes.Length)
    }
    finally { $file.Dispose() }
}

function Get-ClaimOwner([string] $Claim) {
    ($Claim -split ' ')[0]
}

# Whether a claim is in force, and is neither this run's nor that of the abandoned run.
function Test-ForeignClaim([string] $Claim, [string] $Boot, [string] $Abandoned) {
    $Claim -match '^(\S+) (\d+) (\d+)$' -and $Matches[1] -cne $Variables.owner -and $Matches[1] -cne $Abandoned -and
    $Matches[2] -eq $Boot -and [long] $Matches[3] -gt (Get-SecondsSinceBoot)
}

# Takes or renews the lease. If another run has it or is next, this sets the fact `busy` to that run. $Abandoned names
# an owner that is known to be gone, whose claim is ignored.
function Request-Lease([long] $Seconds, [string] $Abandoned) {
    $boot = Get-BootId
    $blockingClaim = Edit-Lease {
        param($claims)
        $now = Get-SecondsSinceBoot
        # A run frees the lease for a moment between trials. Without a queue, a second run would never get it.
        if ((Get-ClaimOwner $claims.Held) -cne $Variables.owner) {
            if (Test-ForeignClaim $claims.Next $boot $Abandoned) { return $claims.Next }
            $claims.Next = ''
        }
        if (Test-ForeignClaim $claims.Held $boot $Abandoned) {
            $claims.Next = "$($Variables.owner) $boot $($now + 45)"
            return $claims.Held
        }
        $claims.Held = "$($Variables.owner) $boot $($now + $Seconds)"
    }
    if ($blockingClaim) {
        Send-Fact 'busy' (Get-ClaimOwner $blockingClaim)
        $Reply.IsBusy = $true
    }
}

# Gives the lease up if this run still has it, and returns whether it had.
function Revoke-HeldLease {
    if (-not (Test-Path -LiteralPath (Get-LeasePath))) { return $false }
    Edit-Lease {
        param($claims)
        $isOurs = (Get-ClaimOwner $claims.Held) -ceq $Variables.owner
        if ($isOurs) { $claims.Held = '' }
        $isOurs
    }
}

# Gives the lease up, and throws if another run has taken it meanwhile.
function Revoke-Lease {
    if (-not (Revoke-HeldLease)) {
        throw "The machine's lease ran out during the trial, so something else may have run beside it."
    }
}

# Deletes the lease's file, the runs' marks and the samplers' files, unless another run holds the lease.
function Remove-FreeLease {
    $claim = ("$(Read-Text (Get-LeasePath))" -split "`n")[0]
    if (-not (Test-ForeignClaim $claim (Get-BootId) '')) {
        Remove-Path (Get-LeasePath)
        Remove-Path (Get-RunMarkDirectory)
        Remove-Samplers
    }
    Remove-EmptyDirectory (Get-StateDirectory)
}
