"""Independent checks. They restate the rules, so as to share no reasoning with the generators."""
