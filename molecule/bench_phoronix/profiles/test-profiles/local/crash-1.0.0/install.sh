#!/bin/sh
cat >crash <<'END'
#!/bin/sh
echo "Figure: 5835.85" >"$LOG_FILE"
mkdir ran
END
chmod +x crash
