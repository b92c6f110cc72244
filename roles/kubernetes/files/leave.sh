#!/bin/sh
# What `kubeadm reset` leaves to its user. Arguments: the directories to unmount all below.
set -eu

for directory; do
    real=$(cd "$directory" 2>/dev/null && pwd -P) || continue
    findmnt --list --noheadings --output TARGET | sort --reverse | while IFS= read -r point; do
        case $point in
        "$real"/*) umount "$point" ;;
        esac
    done
done

for tables in iptables ip6tables; do
    if rules=$("$tables-save" 2>/dev/null) && printf '%s\n' "$rules" | grep -q KUBE-; then
        printf '%s\n' "$rules" | grep -v -e KUBE- -e '"kubernetes ' | "$tables-restore"
    fi
done
