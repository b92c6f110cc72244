#!/bin/sh
# Stands before each compiler. A guest sees other CPU features than its host, and both must run the same instructions.
for argument; do
    shift
    case $argument in
    -march=native | -mtune=native | -mcpu=native) ;;
    *) set -- "$@" "$argument" ;;
    esac
done
exec "/usr/bin/${0##*/}" "$@"
