"""Writes a trend as terminal text, HTML, JSON and CSV."""
