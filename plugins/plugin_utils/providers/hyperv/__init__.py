"""The provider `hyperv`: guests under Hyper-V, through PowerShell."""
