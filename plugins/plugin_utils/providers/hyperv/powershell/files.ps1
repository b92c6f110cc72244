# Files and volumes. No path is read as a wildcard pattern here, and text is read and written as UTF-8, unchanged.

# The path as .NET's methods need it, which do not know PowerShell's drives and current directory.
function Get-NativePath([string] $Path) {
    $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($Path)
}

# The file's text, or $null if there is no such file.
function Read-Text([string] $Path) {
    if (Test-Path -LiteralPath $Path) { return [IO.File]::ReadAllText((Get-NativePath $Path)) }
    $null
}

function Write-Text([string] $Path, [string] $Text) {
    [IO.File]::WriteAllText((Get-NativePath $Path), $Text)
}

function New-Directory([string] $Path) {
    $null = [IO.Directory]::CreateDirectory((Get-NativePath $Path))
}

# Throws if the directory is, or holds, a junction or a mounted volume, which Windows PowerShell's Remove-Item can
# follow.
function Assert-NoLink([IO.DirectoryInfo] $Directory) {
    if (-not $Directory.Exists) { return }
    if ($Directory.Attributes.HasFlag([IO.FileAttributes]::ReparsePoint)) {
        throw "Refusing to delete $($Directory.FullName): it is a link or a mounted volume."
    }
    foreach ($inner in $Directory.GetDirectories()) { Assert-NoLink $inner }
}

# Deletes a file, or a directory with all that it holds, if it exists.
function Remove-Path([string] $Path) {
    Assert-NoLink (Get-NativePath $Path)
    foreach ($triesLeft in 5..0) {
        if (-not (Test-Path -LiteralPath $Path)) { return }
        try { Remove-Item -LiteralPath $Path -Recurse -Force }
        catch {
            # Hyper-V may hold a machine's files for a moment after it has stopped.
            if (-not $triesLeft) { throw }
            Start-Sleep -Seconds 1
        }
    }
}

function Remove-EmptyDirectory([string] $Path) {
    if ((Test-Path -LiteralPath $Path) -and -not @(Get-ChildItem -LiteralPath $Path -Force)) { Remove-Path $Path }
}

# Whether the path is the directory, or lies below it.
function Test-Inside([string] $Path, [string] $Directory) {
    "$Path\".StartsWith($Directory.TrimEnd('\') + '\', [StringComparison]::OrdinalIgnoreCase)
}

# The volume that holds a path. The longest match wins, because a volume can be mounted in a directory of another.
function Get-VolumeOf([string] $Path) {
    $volume = Get-CimInstance -ClassName Win32_Volume | Where-Object { Test-Inside $Path $_.Name } |
        Sort-Object -Property { $_.Name.Length } | Select-Object -Last 1
    if (-not $volume) { throw "The host has no local volume for $Path. Set its layercost_data_dir." }
    $volume
}

# The directory of the lease and the samplers. It is fixed, so that inventories with different data directories share
# it.
function Get-StateDirectory {
    "$env:ProgramData\layercost"
}
