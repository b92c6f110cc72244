#!/bin/sh
# Builds the collection's own benchmark programs.
# No -march: one toolbox must run the same instructions on every machine of an architecture.
set -eu

bin=/usr/local/bin
gcc -O2 -o "$bin/layercost-answer" answer.c
gcc -O2 -o "$bin/layercost-linpack" linpack.c counters.c program.c turns.c -lopenblas -lm
gcc -O2 -o "$bin/layercost-pi" pi.c counters.c program.c turns.c -lgmp
gcc -O2 -o "$bin/layercost-stream" stream.c counters.c program.c turns.c -fopenmp -lm
gcc -O2 -o "$bin/layercost-probe" probe/*.c counters.c program.c turns.c

# The probe copy_up writes to files that came with the image.
mkdir -p /usr/local/share/layercost-probe
"$bin/layercost-probe" seed /usr/local/share/layercost-probe
