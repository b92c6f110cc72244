"""For ansible-test's cache, in place of the script that it would download from Ansible's servers."""

import subprocess
import sys

subprocess.run([sys.executable, "-m", "ensurepip"], check=True)
subprocess.run([sys.executable, "-m", "pip", "install", *(word for word in sys.argv if "==" in word)], check=True)
