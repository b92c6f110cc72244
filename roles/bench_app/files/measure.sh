#!/bin/sh
exec layercost-jmeter measure
