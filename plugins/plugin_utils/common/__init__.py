"""Helpers that any package may use. They import nothing else of the collection."""
