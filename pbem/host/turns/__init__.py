"""Sets deadlines, finds the turns that are due, and runs them."""
