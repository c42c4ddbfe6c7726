"""`constraint-ladder`: problems to solve, and conflicts to find, from 10 to 1,000 unknowns."""
