apiVersion: apps/v1
kind: Deployment
metadata: {{- include "collabhub.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  minReadySeconds: 5
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
  selector:
    matchLabels: {{- include "collabhub.labels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "collabhub.labels" . | nindent 8 }}
      annotations: {{- toYaml .Values.podAnnotations | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      # Their variables would begin with COLLABHUB_ too.
      enableServiceLinks: false
      # The sleep below, and a drain of at most 20 seconds.
      terminationGracePeriodSeconds: 35
      imagePullSecrets: {{- toYaml .Values.image.pullSecrets | nindent 8 }}
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "collabhub.labels" . | nindent 14 }}
      containers:
        - name: collabhub
          image: "{{ required "set image.repository" .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          {{- $secret := required "set existingSecret to a Secret with COLLABHUB_REDIS and COLLABHUB_SECRET" .Values.existingSecret }}
          envFrom:
            - secretRef:
                name: {{ $secret | quote }}
          env:
            # Named, so that a pod does not start without it: each would keep documents of its own.
            - name: COLLABHUB_REDIS
              valueFrom:
                secretKeyRef:
                  name: {{ $secret | quote }}
                  key: COLLABHUB_REDIS
            {{- if .Values.metrics }}
            - name: COLLABHUB_METRICS_LISTEN
              value: ":9090"
            {{- end }}
            {{- range $name, $value := .Values.env }}
            - name: {{ $name | quote }}
              {{- /* As JSON, a large number has no exponent. */}}
              value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
            {{- end }}
          ports:
            - name: http
              containerPort: 8080
            {{- if .Values.metrics }}
            - name: metrics
              containerPort: 9090
            {{- end }}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          # Not /readyz: while Redis is away, a replica may hold the only copy of what Redis has lost.
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # Proxies forget the pod first, so the clients that it drains land elsewhere.
            preStop:
              sleep:
                seconds: 5
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
