"""The report's two pages. `sections` builds a `document.Document`, and `as_html` and `as_markdown` render it."""
