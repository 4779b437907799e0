"""What characters do in step 8: spying, teaching, talking and searching."""
