#!/bin/sh
set -eu
server_listens
