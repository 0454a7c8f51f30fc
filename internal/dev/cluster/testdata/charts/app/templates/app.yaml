# Helm writes the account first, so a release that is refused its config map is partly done.
{{- range list "ServiceAccount" "ConfigMap" }}
---
apiVersion: v1
kind: {{ . }}
metadata:
  name: app
  labels:
    revision: {{ $.Values.revision | default "1" | quote }}
{{- end }}
