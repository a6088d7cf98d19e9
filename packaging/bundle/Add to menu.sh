#!/bin/sh
exec "$(dirname "$0")/singline" desktop
