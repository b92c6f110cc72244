#!/bin/sh
# The toolbox's DeploymentCheck creates it.
[ -e deployed ]
