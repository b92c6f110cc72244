"""Tells a request in JMeter's CSV log from the rows after it for its redirects and embedded resources.

The request's own row has the time and the success of all of those sub-results, so they must not count again.
"""

from __future__ import annotations

import re
from operator import itemgetter

Row = list[str]

# JMeter 5 names the sub-results of `login` login-0, login-1, login-1-0 and so on. Earlier versions name them by URL.
_MAY_BE_SUB_RESULT = re.compile(r"-\d+$|^https?://", re.MULTILINE)
_NUMBERS = re.compile(r"(-\d+)+")
_SLACK_MS = 1


class SubResults:
    """Recognizes sub-results. It remembers each thread's last request, so it must see a log's rows in their order."""

    def __init__(self, columns: list[str]) -> None:
        self._start = columns.index("timeStamp")
        self._elapsed = columns.index("elapsed")
        self._label = columns.index("label") if "label" in columns else None
        self._thread = columns.index("threadName") if "threadName" in columns else None
        # Each thread's last request, and its last request that had a sub-result.
        self._last: dict[str, Row] = {}
        self._parents: dict[str, Row] = {}

    def remove_from(self, rows: list[Row]) -> list[Row]:
        """The next rows of the log, without those that are sub-results."""
        if self._label is None:
            return rows
        threads = [""] * len(rows) if self._thread is None else list(map(itemgetter(self._thread), rows))
        if not _MAY_BE_SUB_RESULT.search("\n".join(map(itemgetter(self._label), rows))):
            self._last.update(zip(threads, rows, strict=True))
            return rows
        requests = []
        for thread, row in zip(threads, rows, strict=True):
            last = self._last.get(thread)
            if last and self._is_sub_result(row, last, self._label, is_first=self._parents.get(thread) is not last):
                self._parents[thread] = last
            else:
                self._last[thread] = row
                requests.append(row)
        return requests

    def _is_sub_result(self, row: Row, request: Row, label: int, *, is_first: bool) -> bool:
        """Whether `row` is a sub-result of `request`, judged by its label and by lying within the request's time.

        `label` is the index of that column. `is_first` says that the request has had no sub-result yet.
        """
        is_numbered = row[label].startswith(request[label]) and _NUMBERS.fullmatch(row[label], len(request[label]))
        if not is_numbered and not (self._thread is not None and row[label].startswith(("http://", "https://"))):
            return False
        offset = int(row[self._start]) - int(request[self._start])
        spare = int(request[self._elapsed]) - int(row[self._elapsed])
        if is_numbered:
            # With sampleresult.timestamp.start=false a row has its end, so the offset is negative.
            return abs(offset) <= spare + _SLACK_MS and (not is_first or row[label] == f"{request[label]}-0")
        # The first sub-result is a copy of the request's own first step.
        if is_first:
            return offset == 0 and spare > 0
        return 0 <= offset <= spare
