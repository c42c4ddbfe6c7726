"""Fictional worlds: a typed program, its simulation, a question with its proof, and English.

Records here are named tuples, as importing and defining dataclasses would take much of a command's
start-up.
"""
