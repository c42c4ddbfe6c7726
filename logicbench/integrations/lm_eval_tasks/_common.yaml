test_split: test
fewshot_split: examples
fewshot_config:
  doc_to_target: !function logicbench.integrations.lm_eval_tasks.worked_reply
output_type: generate_until
doc_to_text: !function logicbench.prompt
process_results: !function logicbench.integrations.lm_eval_tasks.process_results
generation_kwargs:
  until: [] # the default would stop at the first blank line
  max_gen_toks: 4096
  do_sample: false # for local models
  temperature: 1.0 # for APIs, as reasoning models reject any other
metadata:
  version: 2
