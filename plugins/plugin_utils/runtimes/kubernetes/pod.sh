# shellcheck shell=dash
# The first process of a pod. Its script comes, and its output goes, through pipes in a directory of the node's.
# So no secret is in the pod's spec, and neither the kubelet nor the API server works while it is measured.
# Arguments: its name, that directory, and the port on which it lets its Service be tried, if it has one.
busybox=/.layercost/busybox
# `kill -1` must reach only this container.
[ $$ = 1 ] || exit
# By this file, engine/shell/sweep.sh recognizes the processes of this pod.
true >"/tmp/.$1"
# The kubelet makes the directory open to the node's other users, who must never open a pipe.
cd "$2" && chmod 700 . && mkfifo -m 666 in out err stop && exec 3<>in 4<>out 5<>err 6<>stop || exit
[ -z "${3-}" ] || "$busybox" nc -ll -p "$3" -e "$busybox" true &
{ read -r _ <&6 && kill -KILL -1; } &
: >ready
"$busybox" sh -s <&3 >&4 2>&5 3>&- 4>&- 5>&- 6>&-
status=$?
kill -KILL -1 2>/dev/null
rm -rf "/work/${1:?}"
echo "$status" >status
exit "$status"
