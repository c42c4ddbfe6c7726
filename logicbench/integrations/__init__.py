"""Tasks for other harnesses. They call our `prompt` and `score`, and nothing else decides a point."""
