"""Has a second model, the renderer, retell each world before the solver reads it."""
