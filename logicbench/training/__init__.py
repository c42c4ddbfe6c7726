"""What it takes to train on the ladders. Every reward comes from the one scorer."""

from logicbench.core.errors import require


def register_reasoning_gym() -> None:
    """Add the datasets `world_ladder` and `constraint_ladder` to Reasoning Gym, each with a curriculum."""
    require("reasoning_gym", extra="gym")
    from logicbench.training import gym

    gym.register()
