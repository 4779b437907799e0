"""Dice that roll what a worked example says they roll."""

from pbem.core.dice import Dice, Stream, seed_from_number


class ScriptedStream(Stream):
    """Each draw takes the next scripted total, whatever the dice."""

    def __init__(self, rolls):
        self.left = list(rolls)

    def roll(self, count, sides):
        assert self.left, f"{count}d{sides} was rolled, but the script has run out"
        total = self.left.pop(0)
        assert count <= total <= count * sides, f"{count}d{sides} cannot roll {total}"
        return total


class ScriptedDice(Dice):
    """Unscripted streams roll from a fixed seed."""

    def __init__(self, seed=1):
        super().__init__(seed_from_number(seed))
        self.scripts = {}

    def script(self, *key, rolls):
        self.scripts[key] = ScriptedStream(rolls)

    def __call__(self, *key):
        return self.scripts[key] if key in self.scripts else super().__call__(*key)

    def finish(self):
        """Fails if a scripted roll was left unused, and forgets the scripts."""
        unused = {key: stream.left for key, stream in self.scripts.items() if stream.left}
        self.scripts = {}
        assert not unused, f"scripted rolls were left unused: {unused}"
