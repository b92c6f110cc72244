# The reply to the controller, which remote/script.py reads. Its lines are collected and printed at the end, because
# whatever a PowerShell function prints becomes its return value.

function New-Reply {
    @{
        Lines   = New-Object 'Collections.Generic.List[string]'
        Changes = New-Object 'Collections.Generic.List[string]'
        IsBusy  = $false
    }
}

# Adds a named value, on one line, to the reply.
function Send-Fact([string] $Name, [string] $Value) {
    $Reply.Lines.Add("@$Name " + ($Value -replace '\s*[\r\n]+\s*', ' '))
}

# Adds a named text of any length to the reply.
function Send-File([string] $Name, [string] $Text) {
    Send-Fact 'file' $Name
    $Reply.Lines.Add([Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes($Text)))
    $Reply.Lines.Add('@end')
}

function Send-Json([string] $Name, [hashtable] $Value) {
    Send-File $Name (ConvertTo-Json -InputObject $Value -Depth 6 -Compress)
}

# Adds the result of a role's task, with the list of the changes that it made.
function Send-Result([hashtable] $Value = @{}) {
    Send-Json 'result' ($Value + @{ changes = $Reply.Changes.ToArray() })
}

# Runs $ChangeWork, except in check mode, and records the change. $ChangeName must fit the message "Cannot NAME: ...".
# Every change goes through here, so that check mode makes none.
function Invoke-Change([string] $ChangeName, [scriptblock] $ChangeWork) {
    if (-not $Variables.check_mode) {
        try { $null = & $ChangeWork }
        catch { throw "Cannot ${ChangeName}: $($_.Exception.Message)" }
    }
    $Reply.Changes.Add($ChangeName)
    Send-Fact 'changed' $ChangeName
}
