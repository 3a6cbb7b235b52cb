# Run with: promtool test rules alerts-test.yml
rule_files:
  - alerts.yml
evaluation_interval: 1m

tests:
  - name: a lasting backlog alerts, with or without a queue, and a burst does not
    interval: 1m
    input_series:
      - { series: 'pool_queue_capacity{name="mail"}', values: 100+0x10 }
      - { series: 'pool_queue_depth{name="mail"}', values: 90+0x10 }
      - { series: 'pool_queue_capacity{name="burst"}', values: 100+0x10 }
      - { series: 'pool_queue_depth{name="burst"}', values: 100 100 100 50+0x7 }
      - { series: 'pool_queue_capacity{name="direct"}', values: 0+0x10 }
      - { series: 'pool_queue_depth{name="direct"}', values: 0+0x10 }
      - { series: 'pool_submitters_waiting{name="direct"}', values: 2+0x10 }
      - { series: 'pool_queue_capacity{name="idle"}', values: 0+0x10 }
      - { series: 'pool_queue_depth{name="idle"}', values: 0+0x10 }
      - { series: 'pool_submitters_waiting{name="idle"}', values: 0+0x10 }
    alert_rule_test:
      - { alertname: PoolBackedUp, eval_time: 2m, exp_alerts: [] }
      - alertname: PoolBackedUp
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, name: mail }
            exp_annotations: { summary: Pool mail has been full or nearly full for 5 minutes }
          - exp_labels: { severity: warning, name: direct }
            exp_annotations: { summary: Pool direct has been full or nearly full for 5 minutes }

  - name: a refusal alerts until it is five minutes old
    interval: 1m
    input_series:
      - { series: 'pool_tasks_total{name="mail",outcome="rejected"}', values: 0 0 0 4+0x10 }
      - { series: 'pool_tasks_total{name="mail",outcome="succeeded"}', values: 0+50x13 }
    alert_rule_test:
      - { alertname: PoolRefusesTasks, eval_time: 2m, exp_alerts: [] }
      - alertname: PoolRefusesTasks
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: warning, name: mail, outcome: rejected }
            exp_annotations: { summary: Pool mail has refused tasks in the last 5 minutes }
      - { alertname: PoolRefusesTasks, eval_time: 10m, exp_alerts: [] }

  - name: a stuck task alerts until it ends
    interval: 1m
    input_series:
      - { series: 'pool_tasks_stuck{name="mail"}', values: 0 2 2 2 0 }
    alert_rule_test:
      - alertname: PoolTaskStuck
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, name: mail }
            exp_annotations: { summary: "Pool mail has 2 stuck task(s); the log has their stacks" }
      - { alertname: PoolTaskStuck, eval_time: 4m, exp_alerts: [] }

  - name: failed calls alert once for all instances, through a missed reading, until they are dealt with
    interval: 1m
    input_series:
      - { series: 'pool_durable_failed{name="mail",durable="receipt",instance="a"}', values: 0 2 2 NaN 0 0 0 0 }
      - { series: 'pool_durable_failed{name="mail",durable="receipt",instance="b"}', values: 0 2 2 NaN 0 0 0 0 }
    alert_rule_test:
      - { alertname: PoolDurableCallsFailed, eval_time: 0m, exp_alerts: [] }
      - alertname: PoolDurableCallsFailed
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: warning, name: mail, durable: receipt }
            exp_annotations: { summary: 2 call(s) of receipt on pool mail have failed for good }
      - { alertname: PoolDurableCallsFailed, eval_time: 7m, exp_alerts: [] }
