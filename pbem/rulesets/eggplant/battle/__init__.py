"""Troops, battle plans, and a battle as a pure function of two sides, the ground and dice."""
