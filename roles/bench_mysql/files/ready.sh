#!/bin/sh
# The server writes this file as the last step of its start.
set -eu
[ -s ready ]
