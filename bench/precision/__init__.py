"""How sure the answers are on this machine. docs/performance.md has the targets and the latest figures."""
