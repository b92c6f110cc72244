# Prints as JSON what the lab's scripts call and use, and what the fake's cmdlets accept.
param([string] $Scripts)

$files = foreach ($file in Get-ChildItem -LiteralPath $Scripts -Filter *.ps1) {
    $tokens = $errors = $null
    $tree = [Management.Automation.Language.Parser]::ParseFile($file.FullName, [ref] $tokens, [ref] $errors)
    $nodes = $tree.FindAll({ $true }, $true)
    @{
        errors    = @($errors.Message | Where-Object { $_ })
        tokens    = @($tokens.Kind.ForEach([string]) | Sort-Object -Unique)
        functions = @($nodes.Where({ $_.GetType().Name -eq 'FunctionDefinitionAst' }).Name | Where-Object { $_ })
        commands  = @(foreach ($command in $nodes.Where({ $_.GetType().Name -eq 'CommandAst' -and $_.GetCommandName() })) {
                $parameters = $command.CommandElements.Where({ $_.GetType().Name -eq 'CommandParameterAst' })
                @{ name = $command.GetCommandName(); parameters = @($parameters.ForEach('ParameterName')) }
            })
    }
}

$common = [Management.Automation.Cmdlet]::CommonParameters
$fakes = @{}
foreach ($command in Get-Command -Module FakeWindows -CommandType Function | Where-Object CmdletBinding) {
    $parameters = @{}
    foreach ($parameter in $command.Parameters.Values | Where-Object Name -NotIn $common) {
        $typeName = $parameter.Attributes.PSTypeName | Where-Object { $_ }
        $parameters[$parameter.Name] = @{
            type   = $typeName ? $typeName + ($parameter.ParameterType.IsArray ? '[]' : '') : $parameter.ParameterType.Name
            values = @($parameter.Attributes.ValidValues | Where-Object { $_ })
        }
    }
    $sets = foreach ($set in $command.ParameterSets) {
        $own = @($set.Parameters | Where-Object Name -NotIn $common)
        @{ required = @($own.Where({ $_.IsMandatory }).ForEach('Name')); all = @($own.ForEach('Name')) }
    }
    $fakes[$command.Name] = @{ parameters = $parameters; sets = @($sets) }
}
ConvertTo-Json -Depth 9 -Compress @{ files = @($files); fakes = $fakes }
