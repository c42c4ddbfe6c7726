"""What all worlds share: statements and their meaning, replay, proofs, and worked solutions."""
