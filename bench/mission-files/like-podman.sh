#!/bin/bash
# Stands in for podman, with a folder for each container. Usage: like-podman.sh FOLDER PROGRAMS VERB...
# All that `exec` starts is the worker's, so the transport itself costs nothing.
set -eu
containers=$1 programs=$2 verb=$3
shift 3

case $verb in
  container)
    [[ -d $containers/${*: -1} ]] || { echo 'no such container' >&2 && exit 1; }
    echo running
    ;;
  run)
    for argument; do
      [[ $argument != --name=* ]] || folder=$containers/${argument#*=}
      [[ $argument != --volume=* ]] || volumes+=("${argument#*=}")
    done
    mkdir -p "${volumes[@]/#/$folder}"
    ;;
  exec)
    [[ $1 == --interactive ]] || exit 0
    mounts=(--bind "$containers/$2" / --dev /dev --proc /proc)
    for folder in /usr /bin /lib /lib64 /etc; do mounts+=(--ro-bind-try "$folder" "$folder"); done
    # A thousand copies of Grid's programs would only measure the disk.
    exec env -i PATH=/usr/bin:/bin bwrap "${mounts[@]}" --ro-bind "$programs" "${7%/*}" "${@:3}"
    ;;
  rm) rm -rf "${containers:?}/${*: -1}" ;;
esac
