"""Fictional worlds: a typed program, its simulation, a question with its proof, and English.

Records here are named tuples: importing `dataclasses` and defining thirty would add a third to the first world's time.
"""
