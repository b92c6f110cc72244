"""Working out what a report says: comparisons, flags and findings."""
