"""Renders a report: as text for a terminal, as HTML and Markdown pages, and as CSV and JSON files."""
