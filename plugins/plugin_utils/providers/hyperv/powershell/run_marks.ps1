# The marks by which the host knows the runs that use it, as in engine/shell/run_marks.sh. Each is a file.

function Get-RunMarkDirectory {
    "$(Get-StateDirectory)\runs"
}

# Makes or renews a mark.
function Set-RunMark([string] $Key, [string] $Text) {
    New-Directory (Get-RunMarkDirectory)
    Write-Text "$(Get-RunMarkDirectory)\$Key" $Text
}

function Remove-RunMark([string] $Key) {
    Remove-Path "$(Get-RunMarkDirectory)\$Key"
    Remove-EmptyDirectory (Get-RunMarkDirectory)
}

# Reports the text of each mark as the fact run.KEY. An empty one is still being written, or never was.
function Send-RunMarks {
    if (-not (Test-Path -LiteralPath (Get-RunMarkDirectory))) { return }
    foreach ($file in Get-ChildItem -LiteralPath (Get-RunMarkDirectory)) {
        $text = Read-Text "$(Get-RunMarkDirectory)\$($file.Name)"
        if ($text) { Send-Fact "run.$($file.Name)" $text }
    }
}
