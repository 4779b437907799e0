"""The games that ship with pbem, found through the `pbem.rulesets` entry point."""
