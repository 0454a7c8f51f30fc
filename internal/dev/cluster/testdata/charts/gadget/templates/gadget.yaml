apiVersion: {{ .Values.group }}/v1
kind: Gadget
metadata:
  name: one
  labels:
    revision: "2"
