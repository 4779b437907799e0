"""The games that ship with pbem, each registered as an entry point in `pbem.rulesets`."""
