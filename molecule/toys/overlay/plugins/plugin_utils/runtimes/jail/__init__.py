"""The toy runtime `jail`: a native run in a PID namespace of its own."""
