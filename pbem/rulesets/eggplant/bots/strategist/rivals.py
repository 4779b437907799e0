"""Judges the strategist bot's rivals by what they have done and what the bot can see."""

from collections import Counter

from pbem.rulesets.eggplant.bots.strategist.situation import Situation
from pbem.rulesets.eggplant.state import Deed

# How much each deed adds to a grudge. Gifts are left out, as a gift of one coin is a gift.
_WRONGS: dict[Deed, float] = {
    "war": 0.3,
    "attack": 0.2,
    "land": 0.2,
    "town": 1,
    "spying": 0.3,
    "theft": 1,
    "killing": 1,
    "broken word": 1,
}
_MOST_TIMES = 3  # that one kind of deed is held against a rival
_LATELY = 5  # turns


class Rivals:
    def __init__(self, now: Situation) -> None:
        self.now, self.weights = now, now.weights
        living = {*now.enemies, *now.allies, *now.strangers}
        owners = (now.regions[at].owner for at in now.foreign_towns)
        self.towns = Counter(owner for owner in owners if owner in living)  # those that it knows
        self._seen: Counter[str] = Counter()
        for army in now.foreign_armies:
            self._seen[army.owner] += army.ts
        self._strength = sum(army.ts for army in now.me.armies.values())
        self.runaway = self._find_runaway()
        # Its allies and those to whom it has offered an alliance, except a runaway leader.
        asked = (offer.to for offer in now.view.offers_made if offer.pact == "alliance")
        self.partners = {*now.allies, *asked} - {self.runaway}

    def _find_runaway(self) -> str:
        """Returns the rival who is winning by domination or is close to it, or else ""."""
        now, settings = self.now, self.now.rules.settings
        if lead := now.view.domination:
            return lead.faction if lead.faction != now.me.id else ""
        (first, most), (_, next_most) = [*self.towns.most_common(2), ("", 0), ("", 0)][:2]
        is_far_ahead = most >= max(next_most, len(now.towns)) * self.weights.runaway_lead
        return first if is_far_ahead and most >= max(settings.domination_towns - 1, 3) else ""

    def grudge(self, rival: str) -> float:
        """Returns a score for how much the rival has harmed the bot. Older harm counts for less."""
        turn, halves = self.now.view.turn, self.weights.grudge_halves
        return sum(
            _WRONGS.get(deed, 0)
            * min(done.times, _MOST_TIMES)
            * halves
            / (halves + turn - done.last_turn)
            for deed, done in self.now.me.accounts.get(rival, {}).items()
        )

    def lately(self, rival: str, *deeds: Deed) -> bool:
        account = self.now.me.accounts.get(rival, {})
        earliest = self.now.view.turn - _LATELY
        return any(account[deed].last_turn >= earliest for deed in deeds if deed in account)

    def is_faithless(self, rival: str) -> bool:
        return "broken word" in self.now.me.accounts.get(rival, {})

    def would_suit_as_ally(self, rival: str) -> bool:
        """Whether the bot would accept this rival as an ally.

        The rival must have at least one town, and no more towns than the bot has. The bot must have
        room for another ally, unless the rival is already its partner.
        """
        has_room = rival in self.partners or len(self.partners) < self.weights.most_allies
        return has_room and 0 < self.towns[rival] <= len(self.now.towns)

    def outmatches(self, rival: str) -> bool:
        return self._seen[rival] > self._strength * self.weights.outmatched

    def is_beating_us(self, rival: str) -> bool:
        """Whether the bot is losing to the rival."""
        is_stronger = self._seen[rival] > self._strength
        return self.outmatches(rival) or (is_stronger and self.lately(rival, "town"))

    def may_fight(self, rival: str) -> bool:
        """Whether the bot is free to go to war with the rival next turn."""
        lead = self.now.view.domination
        # An agreed peace does not protect a rival who dominates the game.
        if lead and lead.faction == rival:
            return True
        return self.now.me.peace_until.get(rival, 0) <= self.now.view.turn + 1
