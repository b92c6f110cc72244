"""The data that the other packages pass around and store: plans, samples, the journal and the run directory."""
