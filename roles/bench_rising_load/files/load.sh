#!/bin/sh
set -eu

holdings=5
exec layercost-load-trade "$PARAM_ACCOUNTS" "$PARAM_STOCKS" $holdings
