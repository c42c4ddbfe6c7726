"""Fictional worlds: a typed program, its simulation, a question with its proof, and English."""
