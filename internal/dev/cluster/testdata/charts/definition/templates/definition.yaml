apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gadgets.released.example.com
spec:
  group: released.example.com
  scope: Namespaced
  names: { kind: Gadget, plural: gadgets, shortNames: [gd] }
  versions:
    - { name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }
