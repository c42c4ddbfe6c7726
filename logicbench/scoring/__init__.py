"""From a reply to an answer, a score and a summary."""
