"""Work on a host outside any trial: observing, checking, resetting and cleaning up."""
