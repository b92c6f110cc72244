"""What the physical machine spent during a trial. docs/monitor.md has the method."""
