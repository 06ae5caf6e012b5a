# Prometheus rules for collabhub. The first one assumes that its scrape job is named "collabhub".
groups:
  - name: collabhub
    rules:
      - alert: CollabhubReplicaDown
        expr: up{job="collabhub"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer."
          description: Its clients move to the other replicas, if there are any.

      - alert: CollabhubStoreUnreachable
        expr: collabhub_store_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach its store."
          description: Nothing is saved there until it can. Do not restart it, because it may hold changes that Redis has lost.

      - alert: CollabhubChangesLost
        expr: increase(collabhub_forks_total[1h]) > 0
        labels: {severity: critical}
        annotations:
          summary: The store has lost acknowledged changes that could not be put back.
          description: The log of {{ $labels.instance }} names the documents. Check Redis's persistence and replication.

      - alert: CollabhubChangesPutBack
        expr: increase(collabhub_put_backs_total[1h]) > 0
        labels: {severity: critical}
        annotations:
          summary: The store has lost changes, and {{ $labels.instance }} has put back those of its open documents.
          description: Documents that were not open may need `collabhub restore` and your backup.

      - alert: CollabhubRequestsFailing
        expr: |
          sum without (code, transport) (rate(collabhub_requests_total{code="unavailable"}[5m]))
            / sum without (code, transport) (rate(collabhub_requests_total[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} answers {{ $value | humanizePercentage }} of requests with `unavailable`."
          description: Its store is failing, or it is overloaded. Its log says which.

      - alert: CollabhubCommitsSlow
        expr: histogram_quantile(0.99, rate(collabhub_commit_duration_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One commit in a hundred takes over {{ $value | humanizeDuration }} on {{ $labels.instance }}.
          description: Look at the store's disk, and the network on the way to it.

      - alert: CollabhubOverloaded
        expr: |
          rate(collabhub_limit_refusals_total{limit=~"replica-connections|open-bytes|transit-bytes"}[5m]) > 0
            or rate(collabhub_slow_clients_total{limit="heap-bytes"}[5m]) > 0
            or label_replace(rate(collabhub_http_connections_refused_total[5m]) > 0, "limit", "http-connections", "", "")
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps reaching --max-{{ $labels.limit }}."
          description: Give it more memory, or add replicas.

      - alert: CollabhubWebhooksFailing
        expr: sum without (instance, outcome) (increase(collabhub_webhook_attempts_total{outcome="failed"}[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The webhook receiver keeps failing.
          description: The admin page lists the documents and the errors. Deliveries are retried until they succeed.

      - alert: CollabhubConnectionsNearLimit
        expr: collabhub_connections / collabhub_connections_limit > 0.8
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has {{ $value | humanizePercentage }} of the connections that it takes."
          description: Add a replica, so that there is room for the clients of one that fails.

      - alert: CollabhubMemoryNearLimit
        expr: collabhub_open_bytes / collabhub_open_limit_bytes > 0.7
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Open documents take {{ $value | humanizePercentage }} of their memory on {{ $labels.instance }}.
          description: From 75%, documents of over 1 MiB can no longer open or grow. Give all replicas more memory.
