#!/bin/sh
set -eu

mkdir /opt/phoronix
install -m 644 ./*.php user-config.xml /opt/phoronix
install -m 755 generic-compiler.sh report-status.sh /opt/phoronix

# Also the compilers that a user's recipe adds.
for name in cc c++ gcc g++ gfortran f77 f95 clang clang++; do
    for compiler in "/usr/bin/$name" "/usr/bin/$name"-[0-9]* /usr/bin/*-linux-*-"$name" /usr/bin/*-linux-*-"$name"-[0-9]*; do
        [ ! -x "$compiler" ] || ln -sf /opt/phoronix/generic-compiler.sh "/usr/local/bin/${compiler##*/}"
    done
done

# No benchmark is built with a sanitizer.
rm -f /usr/bin/*lto-dump* /usr/lib/gcc/*/*/lib*san.* /usr/lib/*/libasan.* /usr/lib/*/libhwasan.* /usr/lib/*/lib[lt]san.* /usr/lib/*/libubsan.*
