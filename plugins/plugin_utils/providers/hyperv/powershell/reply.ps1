# How a script answers the controller. remote/script.py reads it. The lines are kept until the end, since whatever a
# PowerShell function prints becomes its result.

function New-Reply {
    @{
        Lines   = New-Object 'Collections.Generic.List[string]'
        Changes = New-Object 'Collections.Generic.List[string]'
        IsBusy  = $false
    }
}

function Send-Fact([string] $Name, [string] $Value) {
    $Reply.Lines.Add("@$Name " + ($Value -replace '\s*[\r\n]+\s*', ' '))
}

function Send-File([string] $Name, [string] $Text) {
    Send-Fact 'file' $Name
    $Reply.Lines.Add([Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes($Text)))
    $Reply.Lines.Add('@end')
}

function Send-Json([string] $Name, [hashtable] $Value) {
    Send-File $Name (ConvertTo-Json -InputObject $Value -Depth 6 -Compress)
}

function Send-Result([hashtable] $Value = @{}) {
    Send-Json 'result' ($Value + @{ changes = $Reply.Changes.ToArray() })
}

# Every change goes through here, so check mode makes none.
function Invoke-Change([string] $ChangeName, [scriptblock] $ChangeWork) {
    if (-not $Given.check_mode) {
        try { $null = & $ChangeWork }
        catch { throw "Cannot ${ChangeName}: $($_.Exception.Message)" }
    }
    $Reply.Changes.Add($ChangeName)
    Send-Fact 'changed' $ChangeName
}
