"""The report: a pure function of a run directory.

`trials` and `imported` read a run into `model.Results`, `build` makes the `model.Report` of it,
and `outputs` and `terminal` present that.
"""
