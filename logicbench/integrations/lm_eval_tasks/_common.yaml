test_split: train
output_type: generate_until
doc_to_text: !function logicbench.prompt
process_results: !function logicbench.integrations.lm_eval_tasks.process_results
num_fewshot: 0
generation_kwargs:
  until: [] # the default would stop at the first blank line
  max_gen_toks: 4096
  do_sample: false
metadata:
  version: 1
