#!/bin/sh
cc -march=native -DINSTALLED_IN="\"$(pwd -P)\"" -o probe.bin probe.c
echo $? >install-exit-status
cat >probe <<'END'
#!/bin/sh
./probe.bin >"$LOG_FILE"
END
chmod +x probe
