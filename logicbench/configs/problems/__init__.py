"""`default` and `generated-constraints`: constraint problems that may have no solution."""
