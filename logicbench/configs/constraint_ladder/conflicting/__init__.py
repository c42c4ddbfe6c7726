"""The `explain` task: each problem hides one part that has no solution among parts that nearly have none."""
