"""Fights a battle. The result depends only on the two sides, the ground and the dice."""
