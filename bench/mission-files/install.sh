#!/bin/sh
# Makes that many hundreds of 2 KB files, as a package manager would. Usage: install.sh HUNDREDS
set -eu
for package in $(seq "$1"); do
  mkdir -p "node_modules/package$package"
  seq 100000 | head -c 200000 | split --bytes=2000 - "node_modules/package$package/file"
done
touch node_modules/complete
