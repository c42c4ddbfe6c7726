"""The `world-ladder` config: worlds that are built to hold a proof of a given depth.

Each world has several lanes that are built alike: values that pass from person to person, or
chains of facts. The question picks one lane last of all, so nothing in the history favours it.
"""
