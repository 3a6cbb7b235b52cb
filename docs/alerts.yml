# Prometheus alert rules for Worker Pool. List this file under rule_files.
groups:
  - name: worker-pool
    rules:
      # The second half covers a pool with no queue, where only the submitters show it.
      - alert: PoolBackedUp
        expr: pool_queue_depth > 0.8 * pool_queue_capacity or pool_submitters_waiting > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Pool {{ $labels.name }} has been full or nearly full for 5 minutes"

      - alert: PoolRefusesTasks
        expr: increase(pool_tasks_total{outcome="rejected"}[5m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "Pool {{ $labels.name }} has refused tasks in the last 5 minutes"

      - alert: PoolTaskStuck
        expr: pool_tasks_stuck > 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "Pool {{ $labels.name }} has {{ $value }} stuck task(s); the log has their stacks"

      # Every instance reports the same table, so max() makes one alert of them. The range bridges a missed reading.
      - alert: PoolDurableCallsFailed
        expr: max by (name, durable) (max_over_time(pool_durable_failed[2m])) > 0
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} call(s) of {{ $labels.durable }} on pool {{ $labels.name }} have failed for good"
