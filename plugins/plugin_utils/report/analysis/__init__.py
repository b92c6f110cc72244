"""The analyses of a report. Each module answers one question about the results, such as what each layer costs."""
