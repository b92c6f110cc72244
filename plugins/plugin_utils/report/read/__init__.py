"""Reads the input of a report: a run directory, or a user's file of samples.

A `place` in this package is the text with which an error message points into a file, such as "line 12". A record is one
sample as it was read, before validation, together with its place.
"""
