include: _ladder.yaml
task: logicbench_constraint_ladder
custom_dataset: !function logicbench.integrations.lm_eval_tasks.load_constraint_ladder
doc_to_target: !function logicbench.integrations.lm_eval_tasks.target
metric_list:
  - metric: horizon
    aggregation: !function logicbench.integrations.lm_eval_tasks.horizon
    higher_is_better: true
  - {metric: solved, aggregation: mean, higher_is_better: true}
  - {metric: accuracy, aggregation: mean, higher_is_better: true}
  - {metric: csr, aggregation: mean, higher_is_better: true}
  - {metric: false_unsat_rate, aggregation: mean, higher_is_better: false}
  - {metric: unreadable_rate, aggregation: mean, higher_is_better: false}
  - {metric: format_compliance, aggregation: mean, higher_is_better: true}
