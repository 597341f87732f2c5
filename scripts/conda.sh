# shellcheck shell=bash
# Sourced after common.sh.

# Installs conda-forge's package $1 in the version $2, once, and prints the folder of its program,
# which has the package's name.
conda_program_folder() (
  folder=$(cache_folder)/conda-$1-$2
  mkdir -p "$(cache_folder)" && exec 9>"$folder.lock" && flock 9 || exit
  if [[ ! -e $folder/installed ]]; then
    command -v micromamba >/dev/null || exit
    say "Installing $1 $2 into $folder"
    rm -rf "$folder"
    micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge \
      "$1=$2" >&2 || exit
    [[ -x $folder/bin/$1 ]] || exit
    touch "$folder/installed"
  fi
  echo "$folder/bin"
)
