{{- define "collabhub.labels" -}}
app.kubernetes.io/name: collabhub
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "collabhub.metadata" -}}
name: {{ .Release.Name | quote }}
labels: {{- include "collabhub.labels" . | nindent 2 }}
{{- end }}
