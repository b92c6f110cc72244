# Runs the calls of a request, which providers/rpc.py describes. All files of this directory are sent to the host as one
# script, and must work in Windows PowerShell 5.1.
# Every function can read two variables of Invoke-Request: $Reply, and $Variables, the request's variables. Among those
# are `pool` (the lab's directory), `network` (the name of its switch and NAT), `label` and `title` (the marks on what
# the lab made), `owner` (the run, for the lease) and `check_mode`.

# The function that runs each call, by the call's name in a request.
$Calls = @{
    take_lease         = 'Request-Lease'
    release_lease      = 'Revoke-Lease'
    release_held_lease = 'Revoke-HeldLease'
    mark_run           = 'Set-RunMark'
    unmark_run         = 'Remove-RunMark'
    list_runs          = 'Send-RunMarks'
    run_only_guests    = 'Set-RunningGuests'
    check_guests       = 'Assert-RunningGuests'
    start_guest        = 'Start-Guest'
    pause_guest        = 'Suspend-Guest'
    shut_down          = 'Stop-Guest'
    read_console       = 'Send-Console'
    take_checkpoint    = 'Save-Checkpoint'
    restore_checkpoint = 'Restore-Checkpoint'
    remove_guest       = 'Remove-Guest'
    inspect            = 'Send-HostState'
    describe_host      = 'Send-HostDescription'
    start_sampler      = 'Start-Sampler'
    await_quiet        = 'Wait-Quiet'
    collect            = 'Send-Samples'
    # The calls that the roles' tasks make.
    look_at_host       = 'Send-HostReadiness'
    provide_host       = 'Initialize-Host'
    clear_host         = 'Clear-Host'
    admit_image        = 'Add-Image'
    make_disks         = 'New-GuestDisks'
    define_guest       = 'Set-Guest'
}

# Runs a request, which is JSON in base64, and prints the reply. After an error only clean-up calls run, and once the
# lease was found busy no call does.
function Invoke-Request([string] $Encoded) {
    Set-StrictMode -Version 2
    # These are global, because many of Windows' commands are functions of modules, which see no variable of a caller.
    $global:ErrorActionPreference = 'Stop'
    $global:ProgressPreference = 'SilentlyContinue'
    $global:WarningPreference = 'SilentlyContinue'
    $request = ConvertFrom-Json -InputObject ([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($Encoded)))
    $Variables = $request.variables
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
