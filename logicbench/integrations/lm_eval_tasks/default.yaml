include: _common.yaml
task: logicbench_default
custom_dataset: !function logicbench.integrations.lm_eval_tasks.load_default
doc_to_target: "{{ 'a solution' if feasible else 'unsatisfiable' }}"
metric_list:
  - {metric: accuracy, aggregation: mean, higher_is_better: true}
  - {metric: csr, aggregation: nanmean, higher_is_better: true}
  - {metric: fabrication_rate, aggregation: nanmean, higher_is_better: false}
  - {metric: false_unsat_rate, aggregation: nanmean, higher_is_better: false}
  - {metric: optimality_gap, aggregation: nanmean, higher_is_better: false}
  - {metric: unreadable_rate, aggregation: mean, higher_is_better: false}
  - {metric: format_compliance, aggregation: mean, higher_is_better: true}
