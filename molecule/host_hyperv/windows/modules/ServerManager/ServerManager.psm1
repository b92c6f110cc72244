# win_feature imports this by name, in a runspace of its own.
Import-Module FakeWindows -Global -DisableNameChecking
