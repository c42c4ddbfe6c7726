include: _common.yaml
task: logicbench_logic_skeleton
custom_dataset: !function logicbench.integrations.lm_eval_tasks.load_logic_skeleton
doc_to_target: answer
metric_list:
  - {metric: solved, aggregation: mean, higher_is_better: true}
  - {metric: accuracy, aggregation: mean, higher_is_better: true}
  - {metric: proof_accuracy, aggregation: nanmean, higher_is_better: true}
  - {metric: unreadable_rate, aggregation: mean, higher_is_better: false}
  - {metric: format_compliance, aggregation: mean, higher_is_better: true}
