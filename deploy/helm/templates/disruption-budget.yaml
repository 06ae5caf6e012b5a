apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "collabhub.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "collabhub.labels" . | nindent 6 }}
