"""The report as a document, and that as HTML and as Markdown."""
