"""Running scripts on hosts that have no Python, and reading their replies."""
