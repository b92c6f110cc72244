#!/bin/sh
set -eu

mkdir pages
yes '<p>Every layer has its cost.</p>' | head -c "$PARAM_PAGE_SIZE" >pages/index.html

export WORKERS=$((PARAM_THREADS + 16)) KEEP_ALIVE=Off
[ "$PARAM_KEEP_ALIVE" = false ] || KEEP_ALIVE=On
# With -X there is no parent process, which would replace a crashed server unnoticed.
exec apache2 -X -d "$PWD" -f /opt/apache/httpd.conf
