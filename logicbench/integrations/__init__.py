"""Adapters for harnesses and trainers. They call our scorer, and nothing else decides a point."""

from logicbench.core.errors import require


def register_reasoning_gym() -> None:
    """Add the datasets `world_ladder` and `constraint_ladder` to Reasoning Gym, each with a curriculum."""
    require("reasoning_gym", extra="gym")
    from logicbench.integrations import gym

    gym.register()
