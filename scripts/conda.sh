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

# Installs what tests/workers/one-node.sh starts, once, and prints the folder. Debian's packages are
# only unpacked, so that they start no service.
cluster_tools_folder() (
  folder=$(cache_folder)/cluster-$1
  mkdir -p "$(cache_folder)" && exec 9>"$folder.lock" && flock 9 || exit
  if [[ ! -e $folder/installed ]]; then
    command -v micromamba >/dev/null || exit
    say "Installing Kubernetes $1 into $folder"
    rm -rf "$folder"
    micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge \
      "kubernetes-server=$1" "kubernetes-client=$1" "kubernetes-node=$1" etcd >&2 || exit
    cd "$folder" && apt-get update -qq >&2 || exit
    apt-get download -qq containerd containernetworking-plugins >&2 || exit
    for package in *.deb; do dpkg --extract "$package" debian || exit; done
    touch installed
  fi
  echo "$folder"
)
