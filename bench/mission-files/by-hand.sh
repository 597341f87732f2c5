#!/usr/bin/env bash
# A pipeline's agents, tests and git commands without Grid, in the repository that it is run in.
# Usage: by-hand.sh FOLDER WAVES WIDTH PARALLEL TEST AGENT...
set -euo pipefail
trees=$1 waves=$2 width=$3 parallel=$4 test=$5
agent=("${@:6}")
master=$trees/master

run() { (cd "$2" && GRID_ROLE=$1 GRID_TITLE=${3-} "${agent[@]}" </dev/null >/dev/null); }
check() { (cd "$1" && sh -c "$test" >/dev/null 2>&1); }
write() { flock "$trees/git.lock" git "$@" >/dev/null 2>&1; }

# Merges the branch $1 into the checkout $2, once it has passed the tests as merged.
land() (
  flock 9
  merged=$trees/merged
  write worktree add --detach "$merged" "$(git -C "$2" rev-parse HEAD)"
  write -C "$merged" merge --no-edit "$1"
  check "$merged"
  write -C "$2" merge --ff-only "$(git -C "$merged" rev-parse HEAD)"
  write worktree remove --force "$merged"
) 9>"$trees/queue.lock"

discard() {
  write worktree remove --force "$trees/$1"
  write branch -D "$1"
}

# A part holds one of the agents' slots only until its agent has ended.
part() {
  write worktree add -b "$1" "$trees/$1" master
  run executor "$trees/$1" "$1"
  echo >&8
  write -C "$trees/$1" add --all
  write -C "$trees/$1" commit --message "$1"
  check "$trees/$1"
  land "$1" "$master"
  discard "$1"
}

mkdir "$trees"
mkfifo "$trees/slots"
exec 8<>"$trees/slots"
for ((slot = 0; slot < parallel; slot++)); do echo >&8; done

write worktree add -b master "$master"
run planner "$master"
for ((wave = 1; wave <= waves; wave++)); do
  for ((place = 1; place <= width; place++)); do
    read -r -u 8
    part "p$wave-$place" &
  done
  wait
done
run integrator "$master"
check "$master"
run reviewer "$master"
land master "$PWD"
check "$master"
run verifier "$master"
discard master
rm -r "$trees"
