# Where cards run, and all that Grid may do there. See docs/runners.md.
apiVersion: v1
kind: Namespace
metadata:
  name: grid-workers
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: grid, namespace: grid-workers}
rules:
  - {apiGroups: [batch], resources: [jobs], verbs: [create, get, list, delete]}
  - {apiGroups: [""], resources: [pods, events], verbs: [get, list]}
  - {apiGroups: [""], resources: [pods/exec], verbs: [create, get]}
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [create, list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: grid, namespace: grid-workers}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: grid}
subjects:
  # The daemon of daemon.yaml. Add whoever runs one outside the cluster.
  - {kind: ServiceAccount, name: grid, namespace: grid}
---
# Nothing gets in or out, but by the policy below.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: closed, namespace: grid-workers}
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
# A runner with "network": "direct" gets DNS, and the web at public IPv4 addresses.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: direct, namespace: grid-workers}
spec:
  podSelector:
    matchLabels: {grid/network: direct}
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: kube-system}
      ports: [{protocol: UDP, port: 53}, {protocol: TCP, port: 53}]
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
      ports: [{protocol: TCP, port: 80}, {protocol: TCP, port: 443}]
