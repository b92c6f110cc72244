# Key-value pairs (KVP) from the host to a guest, in which Ignition finds its config. No cmdlet writes them, so WMI
# does.

function Add-KvpItem($Machine, [string] $Name, [string] $Data) {
    $namespace = 'root\virtualization\v2'
    $service = Get-CimInstance -Namespace $namespace -ClassName Msvm_VirtualSystemManagementService
    $system = Get-CimInstance -Namespace $namespace -ClassName Msvm_ComputerSystem -Filter "Name = '$($Machine.Id)'"
    $property = '<PROPERTY NAME="{0}" TYPE="{1}"><VALUE>{2}</VALUE></PROPERTY>'
    $item = '<INSTANCE CLASSNAME="Msvm_KvpExchangeDataItem">' +
    ($property -f 'Data', 'string', [Security.SecurityElement]::Escape($Data)) +
    ($property -f 'Name', 'string', [Security.SecurityElement]::Escape($Name)) +
    ($property -f 'Source', 'uint16', 0) + '</INSTANCE>'
    $result = Invoke-CimMethod -InputObject $service -MethodName AddKvpItems `
        -Arguments @{ TargetSystem = $system; DataItems = [string[]] @($item) }
    # 4096 means that the method has started a job.
    $code = if ($result.ReturnValue -eq 4096) { Wait-CimJob $result.Job } else { $result.ReturnValue }
    if ($code -ne 0) { throw "Hyper-V refused the key $Name with the code $code." }
}

# Waits for a job of WMI. Returns 0 if it completed, and else its error.
function Wait-CimJob($Job) {
    foreach ($attempt in 1..600) {
        $now = Get-CimInstance -InputObject $Job
        # State 7 is completed, and the states after it are ways to fail.
        if ($now.JobState -eq 7) { return $now.ErrorCode }
        if ($now.JobState -gt 7) { return "$($now.ErrorCode) ($($now.ErrorDescription))" }
        Start-Sleep -Milliseconds 100
    }
    throw 'Hyper-V did not finish a job within a minute.'
}
