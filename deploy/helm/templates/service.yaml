apiVersion: v1
kind: Service
metadata: {{- include "collabhub.metadata" . | nindent 2 }}
spec:
  selector: {{- include "collabhub.labels" . | nindent 4 }}
  ports:
    - {name: http, port: 80, targetPort: http}
