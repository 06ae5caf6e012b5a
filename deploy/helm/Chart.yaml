apiVersion: v2
name: collabhub
description: Presence, locks and ordered edits for documents that many people have open at once.
version: 0.1.0
appVersion: v0.1.0
# For the preStop sleep, which needs no shell in the image.
kubeVersion: ">=1.30.0-0"
