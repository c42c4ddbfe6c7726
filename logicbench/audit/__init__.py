"""Tries to earn points without reasoning.

A guesser is fitted on one set of rows and scored on another. A lazy method learns nothing.
"""
