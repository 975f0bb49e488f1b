"""Mazerace for reinforcement learning: `gymnasium.make("mazerace.gym:Mazerace-v0")`. It needs the `gym` extra."""

import gymnasium

from mazerace.gym.environment import MazeraceEnv

__all__ = ["MazeraceEnv"]

gymnasium.register("Mazerace-v0", entry_point="mazerace.gym:MazeraceEnv")
