# The daemon itself, with its log and your repositories on a volume. Apply workers.yaml too, and put
# the image of packaging/Containerfile in place of grid:latest. See docs/runners.md.
apiVersion: v1
kind: Namespace
metadata:
  name: grid
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: grid, namespace: grid}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: grid, namespace: grid}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 20Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: grid, namespace: grid}
spec:
  replicas: 1
  strategy: {type: Recreate}  # A log has one writer.
  selector:
    matchLabels: {app: grid}
  template:
    metadata:
      labels: {app: grid}
    spec:
      serviceAccountName: grid
      enableServiceLinks: false  # They would set variables that begin with GRID_.
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch  # Or each start would open the keys to the group.
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: grid
          image: grid:latest
          imagePullPolicy: IfNotPresent
          envFrom:
            - secretRef: {name: grid, optional: true}  # The agent's key, and the forge's token.
          resources:
            requests: {cpu: 250m, memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: home, mountPath: /home/grid}
      volumes:
        - name: home
          persistentVolumeClaim: {claimName: grid}
