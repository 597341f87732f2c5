#!/bin/bash
# Runs a command beside a real one-node Kubernetes: etcd, API server, scheduler, controllers, kubelet, containerd.
# All live in private network, mount and process namespaces, and end with the command. Up in about 20 s, in 600 MB.
# Usage, as root: one-node.sh COMMAND...    It gets KUBECTL, KUBECONFIG, CLUSTER_STATE and the image of image.sh.
# CLUSTER_TOOLS names the folder that scripts/test has installed the programs in.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")") tools=${CLUSTER_TOOLS:?}

if [[ ${1-} != --inside ]]; then
  state=$(mktemp -d)
  trap 'rm -rf "$state"; find /sys/fs/cgroup/{,*/}k8s.io -depth -type d -delete 2>/dev/null || true' EXIT
  unshare --net --mount --pid --fork --kill-child --mount-proc --uts --ipc "$0" --inside "$state" "$@"
  exit
fi

state=$2 && shift 2
export KUBECTL=$tools/bin/kubectl KUBECONFIG=$state/kubeconfig CLUSTER_STATE=$state
alone() { env -i HOME="$state" KUBECONFIG="$KUBECONFIG" PATH="$tools/bin:$tools/debian/usr/bin:/usr/sbin:/usr/bin:/sbin:/bin" "$@"; }
start() { alone "$@" >"$state/$1.log" 2>&1 & }
await() { for _ in $(seq 90); do "$@" >/dev/null 2>&1 && return; sleep 1; done; tail -n 5 "$state"/*.log; exit 1; }

pushd "$state" >/dev/null
mount --make-rshared /
for folder in /run /var/log /var/lib; do mount -t tmpfs tmpfs $folder; done
# The kubelet would set these for the whole kernel, so it gets private copies.
for pair in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
  kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
  copy=$(mktemp -p .) && echo "${pair#*=}" >"$copy" && mount --bind "$copy" "/proc/sys/${pair%=*}"
done
hostname node1
ip link set lo up
ip link add cni0 type bridge && ip addr add 10.88.0.1/24 dev cni0 && ip link set cni0 up

openssl genrsa -out accounts.key 2048 2>/dev/null
echo 'dummy,admin,1,"system:masters"' >tokens.csv
cat >kubeconfig <<END
{"apiVersion": "v1", "kind": "Config", "current-context": "c", "users": [{"name": "u", "user": {"token": "dummy"}}],
 "clusters": [{"name": "c", "cluster": {"server": "https://127.0.0.1:6443", "insecure-skip-tls-verify": true}}],
 "contexts": [{"name": "c", "context": {"cluster": "c", "user": "u"}}]}
END
mkdir cni && cat >cni/pods.conflist <<END
{"cniVersion": "0.4.0", "name": "pods",
 "plugins": [{"type": "bridge", "bridge": "cni0", "isGateway": true, "ipam": {"type": "host-local", "subnet": "10.88.0.0/24"}}]}
END
cat >containerd.toml <<END
version = 2
root = "$state/containerd"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "localhost/box:1"
disable_apparmor = true
restrict_oom_score_adj = true
disable_hugetlb_controller = true
cni = {bin_dir = "$tools/debian/usr/lib/cni", conf_dir = "$state/cni"}
[plugins."io.containerd.internal.v1.opt"]
path = "$state/opt"
END
cat >kubelet.json <<END
{"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration",
 "authentication": {"anonymous": {"enabled": true}, "webhook": {"enabled": false}}, "authorization": {"mode": "AlwaysAllow"},
 "failSwapOn": false, "cgroupDriver": "cgroupfs", "cgroupsPerQOS": false, "enforceNodeAllocatable": [], "oomScoreAdj": 0,
 "makeIPTablesUtilChains": false, "resolvConf": "", "volumePluginDir": "$state/volumes", "imageGCHighThresholdPercent": 100,
 "evictionHard": {"nodefs.available": "1%", "imagefs.available": "1%"}}
END

start etcd --data-dir etcd
start containerd -c containerd.toml
start kube-apiserver --etcd-servers=http://127.0.0.1:2379 --cert-dir=certs --bind-address=127.0.0.1 --advertise-address=10.88.0.1 \
  --service-cluster-ip-range=10.96.0.0/24 --token-auth-file=tokens.csv --authorization-mode=RBAC --service-account-issuer=https://localhost \
  --service-account-key-file=accounts.key --service-account-signing-key-file=accounts.key --kubelet-preferred-address-types=InternalIP
"$here/image.sh" box.tar
await alone kubectl get --raw /readyz
await alone ctr -n k8s.io images import box.tar
start kube-scheduler --kubeconfig=kubeconfig --leader-elect=false --secure-port=0
start kube-controller-manager --kubeconfig=kubeconfig --leader-elect=false --secure-port=0 --flex-volume-plugin-dir="$state/volumes"
start kubelet --config=kubelet.json --kubeconfig=kubeconfig --root-dir="$state/kubelet" --cert-dir="$state/kubelet-certs" --node-ip=10.88.0.1
await alone kubectl wait --for=condition=Ready node/node1 --timeout=1s
await alone kubectl get serviceaccount default
popd >/dev/null
"$@"
