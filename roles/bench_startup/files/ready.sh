#!/bin/sh
[ -e answered ]
