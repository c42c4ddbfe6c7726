include: _common.yaml
generation_kwargs:
  until: []
  max_gen_toks: 16384 # a deep proof alone takes thousands of tokens
  do_sample: false
  temperature: 1.0
