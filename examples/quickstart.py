"""Runs the whole suite on a simulated reasoner, and prints its result."""

from simulated import simulated_reasoner

import logicbench

if __name__ == "__main__":
    print("A simulated reasoner (no real model), whose true horizon is 40:\n")
    # Your own model is any function from chat messages to a reply, or a logicbench.Endpoint.
    with simulated_reasoner(horizon=40) as model:
        print(logicbench.run(model, "suite", label="simulated"))
