"""The runtime `native`: the toolbox in a chroot. Every other runtime is compared with it."""
