# Runs the calls of a request, which providers/rpc.py describes. The files here are sent as one script,
# and must suit Windows PowerShell 5.1. Each function can read $Given, the request's variables.

$Calls = @{
    take_lease         = 'Request-Lease'
    release_lease      = 'Revoke-Lease'
    release_held_lease = 'Revoke-HeldLease'
    run_only_guests     = 'Set-RunningGuests'
    check_guests       = 'Assert-RunningGuests'
    start_guest        = 'Start-Guest'
    pause_guest        = 'Suspend-Guest'
    shut_down          = 'Stop-Guest'
    read_console      = 'Show-Guest'
    take_checkpoint    = 'Save-Checkpoint'
    restore_checkpoint = 'Restore-Checkpoint'
    remove_guest       = 'Remove-Guest'
    inspect            = 'Send-HostState'
    describe_host      = 'Send-HostDescription'
    start_sampler      = 'Start-Sampler'
    await_quiet        = 'Wait-Quiet'
    collect            = 'Send-Samples'
    # The roles' tasks.
    look_at_host       = 'Show-Host'
    provide_host       = 'Initialize-Host'
    clear_host         = 'Clear-Host'
    admit_image        = 'Add-Image'
    make_disks         = 'New-GuestDisks'
    define_guest       = 'Set-Guest'
}

function Invoke-Request([string] $Encoded) {
    Set-StrictMode -Version 2
    $ErrorActionPreference = 'Stop'
    $ProgressPreference = 'SilentlyContinue'
    $WarningPreference = 'SilentlyContinue'
    $request = ConvertFrom-Json -InputObject ([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($Encoded)))
    $Given = $request.variables
    $Reply = New-Reply
    $hasFailed = $false
    Send-Fact 'clock.first' (Get-Time)
    foreach ($call in $request.calls) {
        if ($Reply.IsBusy -or ($hasFailed -and -not $call.is_cleanup)) { continue }
        try {
            if (-not $Calls.ContainsKey($call.name)) { throw "A Hyper-V host has no call $($call.name)." }
            $arguments = @($call.arguments)
            $null = & $Calls[$call.name] @arguments
        }
        catch {
            Send-Fact 'error' $_.Exception.Message
            $hasFailed = $true
        }
    }
    Send-Fact 'clock.last' (Get-Time)
    $Reply.Lines
    '@done'
}
