"""What a guest that has booted and has Docker would answer the role `guest`. It runs nothing that it is sent."""

import json
import os
import sys

command = os.environ.get("SSH_ORIGINAL_COMMAND", "")
given = "" if sys.stdin.isatty() else sys.stdin.read()
if "_ansiballz_main" in given:
    engine = {"engine": "docker", "client": "docker", "data_dir": "/var/lib/docker", "installed": True}
    print(json.dumps(engine | {"other_workloads": []}))
elif "@done" in given:
    python = "/usr/bin/python3"
    print(f"@awaited \n@machine x86_64\n@candidate {python}\n@own {python}\n@requests yes\n@done")
elif "echo ~" in command:
    print("/root")
