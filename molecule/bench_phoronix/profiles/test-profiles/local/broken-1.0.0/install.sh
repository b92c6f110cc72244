#!/bin/sh
echo "fatal error: libaio.h: No such file or directory"
echo 1 >install-exit-status
