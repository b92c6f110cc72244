"""Reading what a report is made from: a run directory, or a file of samples."""
