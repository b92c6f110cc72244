#!/bin/sh
exec sleep "$PARAM_SETTLE"
