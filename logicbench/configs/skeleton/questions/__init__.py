"""Finding a fair question in a finished history.

A finder is never told which label is wanted. It offers one question for each label, alike in all
that a guesser could count, and the generator takes the one that it needs. So neither the world nor
the claim hints at the label.
"""
