"""Asks a model about rows, and keeps all that comes of it in a folder. Start at `api.py`.

Three parts can each be replaced alone: the model, the plan that chooses the next rows, and the
folder. `runner.py` joins them.
"""
