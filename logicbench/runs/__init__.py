"""Asks a model about rows, and keeps all that comes of it in a folder. Start at `api.py`.

A `Task` says what to ask. Its `Plan` chooses the rows, its `Mode` turns a row into requests and a
reply into a score, and a `Client` sends each request once and saves the response. `runner.py`
joins them. `rescore` is a run with no model.
"""
