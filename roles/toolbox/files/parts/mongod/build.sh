#!/bin/sh
# MongoDB's server, out of conda-forge's package, with the ICU and Boost that it was linked against.
# It is version 7 because the memory allocator of 8.0 has a known fault on Linux 6.19 and later.
set -eu

set -- downloads/*.conda
if [ ! -f "$1" ]; then
    echo "The mongodb toolbox is for amd64 only: no MongoDB is pinned for $(dpkg --print-architecture)." >&2
    exit 1
fi

home=/opt/mongodb
mkdir -p conda $home/bin $home/lib $home/licenses
for package; do
    for half in pkg info; do
        unzip -p "$package" "$half-*.tar.zst" | tar --extract --zstd --directory conda --exclude bin/mongos
    done
    mv conda/info/licenses "$home/licenses/$(basename "$package" .conda)"
done

# Symbols are a third of its size.
strip -o $home/bin/mongod conda/bin/mongod
LD_LIBRARY_PATH=$PWD/conda/lib ldd conda/bin/mongod | awk '$3 ~ /conda/ {print $3}' | xargs cp --dereference --target-directory $home/lib
ln -s $home/bin/mongod /usr/local/bin/mongod
echo $home/lib >/etc/ld.so.conf.d/mongodb.conf
ldconfig

# Running it would need AVX on the machine that builds.
if ldd $home/bin/mongod 2>&1 | grep 'not found' >&2; then
    exit 1
fi
