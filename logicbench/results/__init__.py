"""Grades replies to rows of any config, and keeps the results in a folder."""
