apiVersion: v2
name: definition
version: 0.1.0
