include: _ladder.yaml
task: logicbench_constraint_ladder_explain
custom_dataset: !function logicbench.integrations.lm_eval_tasks.load_constraint_ladder_explain
doc_to_target: !function logicbench.integrations.lm_eval_tasks.target
metric_list:
  - metric: horizon
    aggregation: !function logicbench.integrations.lm_eval_tasks.horizon
    higher_is_better: true
  - {metric: solved, aggregation: mean, higher_is_better: true}
  - {metric: accuracy, aggregation: mean, higher_is_better: true}
  - {metric: minimal_rate, aggregation: mean, higher_is_better: true}
  - {metric: unreadable_rate, aggregation: mean, higher_is_better: false}
  - {metric: format_compliance, aggregation: mean, higher_is_better: true}
