#!/bin/sh
# Stands in for ssh to a guest of the simulator, which runs nothing. It connects to nowhere, and says that all is ready.
printf '%s\n' "$*" | grep -o 'BECOME-SUCCESS-[a-z]*'
case $* in
*"sh -s"*) cat >/dev/null ;;
esac
printf '@awaited \n@done\n'
