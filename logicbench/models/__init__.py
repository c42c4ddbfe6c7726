"""What can be asked: an OpenAI-compatible endpoint, or a function."""
