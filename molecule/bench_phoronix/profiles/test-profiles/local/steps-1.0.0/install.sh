#!/bin/sh
cat >steps <<'END'
#!/bin/sh
echo "Figure: $1.25" >"$LOG_FILE"
END
chmod +x steps
