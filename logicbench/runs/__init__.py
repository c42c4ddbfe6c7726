"""Takes a task from generation to a summary, against OpenAI-compatible endpoints."""
