# The lease of a machine, as in engine/shell/lease.sh. A claim is "owner boot-id expiry", and expiry counts from boot.
# One file holds the claim and that of the run which is next. Opening it shuts other processes out.

# LastBootUpTime moves when the clock is set. The start of the process System does not.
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

function Open-Lease {
    New-Directory (Get-StateDirectory)
    $path = Get-NativePath (Get-LeasePath)
    foreach ($attempt in 1..100) {
        try { return [IO.File]::Open($path, 'OpenOrCreate', 'ReadWrite', 'None') }
        catch [IO.IOException] { Start-Sleep -Milliseconds 100 }
    }
    throw "Cannot write the lease $(Get-LeasePath): another program keeps it open."
}

# The work gets the claims, Held and Next, and may change them.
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

function Get-Holder([string] $Claim) {
    ($Claim -split ' ')[0]
}

# Whether a claim is in force, and neither ours nor known to be abandoned.
function Test-Anothers([string] $Claim, [string] $Boot, [string] $Abandoned) {
    $Claim -match '^(\S+) (\d+) (\d+)$' -and $Matches[1] -cne $Given.owner -and $Matches[1] -cne $Abandoned -and
    $Matches[2] -eq $Boot -and [long] $Matches[3] -gt (Get-SecondsSinceBoot)
}

function Request-Lease([long] $Seconds, [string] $Abandoned) {
    $boot = Get-BootId
    $obstacle = Edit-Lease {
        param($claims)
        $now = Get-SecondsSinceBoot
        # A run frees the lease for a moment between trials. Without a queue, a second run would never get it.
        if ((Get-Holder $claims.Held) -cne $Given.owner) {
            if (Test-Anothers $claims.Next $boot $Abandoned) { return $claims.Next }
            $claims.Next = ''
        }
        if (Test-Anothers $claims.Held $boot $Abandoned) {
            $claims.Next = "$($Given.owner) $boot $($now + 45)"
            return $claims.Held
        }
        $claims.Held = "$($Given.owner) $boot $($now + $Seconds)"
    }
    if ($obstacle) {
        Send-Fact 'busy' (Get-Holder $obstacle)
        $Reply.IsBusy = $true
    }
}

# Gives whether it was ours.
function Revoke-HeldLease {
    if (-not (Test-Path -LiteralPath (Get-LeasePath))) { return $false }
    Edit-Lease {
        param($claims)
        $isOurs = (Get-Holder $claims.Held) -ceq $Given.owner
        if ($isOurs) { $claims.Held = '' }
        $isOurs
    }
}

function Revoke-Lease {
    if (-not (Revoke-HeldLease)) {
        throw "The machine's lease ran out during the trial, so something else may have run beside it."
    }
}

function Remove-FreeLease {
    $claim = ("$(Read-Text (Get-LeasePath))" -split "`n")[0]
    if (-not (Test-Anothers $claim (Get-BootId) '')) {
        Remove-Path (Get-LeasePath)
        Remove-Samplers
    }
    Remove-EmptyDirectory (Get-StateDirectory)
}
