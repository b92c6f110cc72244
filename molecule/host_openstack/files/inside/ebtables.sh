#!/bin/sh
# Stands in for ebtables. Debian 12's cannot delete a rule with --among-src by its text, which Neutron's agent
# would try forever when a port changes. The agent puts that rule first in its chain, so it is deleted by number.
case "$*" in
'-t nat --concurrent -D neutronMAC-'*' --among-src '*) exec ebtables-nft -t nat --concurrent -D "$5" 1 ;;
*) exec ebtables-nft "$@" ;;
esac
