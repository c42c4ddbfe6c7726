include: _common.yaml
test_split: test
generation_kwargs:
  until: []
  max_gen_toks: 16384 # a deep proof alone takes thousands of tokens
  do_sample: false
