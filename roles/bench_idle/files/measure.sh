#!/bin/sh
exec sleep "$PARAM_DURATION"
