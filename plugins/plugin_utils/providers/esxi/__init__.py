"""The provider `esxi`: guests under ESXi, through vSphere's API."""
