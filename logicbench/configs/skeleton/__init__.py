"""`logic-skeleton`: a claim about an evolving world, which is true, false or unknown."""
