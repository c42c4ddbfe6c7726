"""Independent checks. They restate the rules on purpose, and share no reasoning with the generators."""
