"""Writing a report: as text for a terminal, as pages, and as data files."""
