apiVersion: v2
name: gadget
version: 0.1.0
