"""How a script that is not for a POSIX shell reaches its host: one module for each `Script.language`.

Each has `execute(action, host, script) -> Reply`, and raises Unreachable if the host does not answer.
"""
