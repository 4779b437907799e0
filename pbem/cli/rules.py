"""The commands `pbem rules` and `pbem odds`, and the shared options for choosing a ruleset."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from pbem.cli.session import PATH, reading

if TYPE_CHECKING:
    from pbem.core.ruleset import AnyRuleset
    from pbem.loading.scenarios import ScenarioFile
    from pbem.report.templates import Templates

Command = Callable[..., None]


def rule_options(command: Command) -> Command:
    """A decorator that lets a command's user choose which rules to use.

    It adds the GAME argument and the options --ruleset, --variant, --scenario and --tables.
    """
    for option in (
        click.option(
            "--tables", type=PATH, metavar="FILE", help="A TOML file of changes to the rule tables."
        ),
        click.option("--scenario", default="", metavar="FILE|NAME", help="A prepared world."),
        click.option("--variant", default="", metavar="NAME", help="A variant of the ruleset."),
        click.option("--ruleset", default="", metavar="R", help="Defaults to eggplant."),
        click.argument("game", default="", required=False),
    ):
        command = option(command)
    return click.pass_obj(command)


class RuleChoice(NamedTuple):
    folder: Path
    game: str
    ruleset: str
    variant: str
    tables: Path | None
    scenario: str

    def load(self, settings: Mapping[str, int] | None = None) -> tuple["AnyRuleset", Any]:
        """Returns the chosen ruleset and its rules, with any changes from --tables applied.

        `settings`, such as {"last_turn": 20}, is applied last, so it overrides --tables.
        """
        from pbem.loading.rulesets import changed_rules, find_ruleset, load_rules

        if self.game and (self.ruleset or self.variant or self.scenario):
            raise click.UsageError(
                "A game has its own ruleset, variant and scenario. "
                "Give either GAME or those options, not both."
            )
        if self.game:
            ruleset, rules = self._game_rules()
        elif scenario := self.read_scenario():
            rules = scenario.rules(variant=self.variant)
            ruleset = scenario.fitted(rules)
        else:
            ruleset = find_ruleset(self.ruleset or "eggplant")
            rules = load_rules(ruleset, variant=self.variant)
        return ruleset, changed_rules(rules, self.tables, settings or {})

    def read_scenario(self) -> "ScenarioFile | None":
        """Reads the game's scenario, or the one that --scenario names.

        Returns None if there is no scenario.
        """
        from pbem.loading.scenarios import find_scenario, read_scenario

        if self.game:
            from pbem.host.site.lookup import find_game, game_scenario

            with reading(self.folder) as site:
                return game_scenario(site, find_game(site, self.game))
        if not self.scenario:
            return None
        scenario = read_scenario(find_scenario(self.scenario))
        scenario.require_ruleset(self.ruleset)
        scenario.try_out()
        return scenario

    def _game_rules(self) -> tuple["AnyRuleset", Any]:
        from pbem.host.site.lookup import game_rules

        with reading(self.folder) as site:
            return game_rules(site, self.game)

    def templates(self, ruleset: "AnyRuleset") -> "Templates":
        from pbem.report.templates import Templates

        return Templates(ruleset, self.folder / "templates" if self.game else None)


@click.command()
@rule_options
def rules(folder: Path, /, **chosen: Any) -> None:
    """Print the rule book, with GAME's own tables."""
    from pbem.loading.rule_books import rule_book

    choice = RuleChoice(folder, **chosen)
    ruleset, tables = choice.load()
    click.echo(rule_book(ruleset, tables, choice.templates(ruleset)), nl=False)


@click.command()
@click.argument("file", type=PATH)
@rule_options
def odds(folder: Path, /, file: Path, **chosen: Any) -> None:
    """Work out the chances of the battle in FILE."""
    from pbem.loading.rule_books import answer_odds
    from pbem.loading.toml_files import read_text

    question = read_text(file)
    choice = RuleChoice(folder, **chosen)
    ruleset, rules = choice.load()
    click.echo(answer_odds(ruleset, rules, choice.templates(ruleset), question), nl=False)
