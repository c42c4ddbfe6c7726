"""What every other package builds on: errors, parameter checks, random streams and files."""
