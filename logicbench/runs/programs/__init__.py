"""The `asp` mode: the model writes a program for clingo, whose answer set is graded."""
