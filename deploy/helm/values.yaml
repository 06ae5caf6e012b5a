image:
  # Required: where you pushed the image of deploy/Dockerfile.
  repository: ""
  # By default, the chart's appVersion.
  tag: ""
  pullSecrets: []

# Required: a Secret with COLLABHUB_REDIS, and with COLLABHUB_SECRET unless you use a JWKS.
# Each of its keys becomes a variable.
existingSecret: ""

# Other settings, such as COLLABHUB_ORIGIN: https://app.example.com
env: {}

replicas: 3

# The hub's limits follow the memory limit.
resources:
  requests:
    cpu: 500m
    memory: 2Gi
  limits:
    memory: 2Gi

# Serves metrics and profiles on each pod's port 9090, without a token.
metrics: false

podAnnotations: {}

# An Ingress is made if it has a host.
ingress:
  host: ""
  className: ""
  tlsSecret: ""
  annotations: {}
