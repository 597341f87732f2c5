#!/bin/sh
# Runs a program with no network but loopback, and no variables but PATH and AGENT_BIN.
set -eu

map_user=
[ "$(id -u)" -eq 0 ] || map_user=--map-root-user
exec env -i PATH="$PATH:/usr/sbin:/sbin" AGENT_BIN="${AGENT_BIN-}" \
  unshare --net $map_user sh -c 'ip link set lo up && exec "$@"' sh "$@"
