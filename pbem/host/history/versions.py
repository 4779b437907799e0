"""Checks that a game's record does not claim a version of the rules that never existed."""

import re

from pbem import __version__
from pbem.core.errors import PbemError
from pbem.core.ruleset import AnyRuleset
from pbem.host.history.export import Step

# In the first release, every shipped ruleset had version 1 and snapshot format 1.
_FIRST_RELEASE = (1, 0, 0)


def require_real_version(ruleset: AnyRuleset, step: Step) -> None:
    """Checks that a history step names a version of the rules that really existed."""
    # A ruleset from another package may claim any version from 1.
    is_real = step.rules_version >= 1 and (ruleset.package != "pbem" or _was_shipped(ruleset, step))
    if not is_real:
        raise PbemError(
            f"it claims version {step.rules_version} of the rules and snapshot format "
            f"{step.snapshot_format}, which pbem {step.release} never had"
        )


def is_older(release: str) -> bool:
    return _numbers(release) < _numbers(__version__)


def _was_shipped(ruleset: AnyRuleset, step: Step) -> bool:
    claimed, installed = _numbers(step.release), _numbers(__version__)
    if claimed > installed:
        # We cannot know future releases, so accept the current version or any higher.
        return step.rules_version >= ruleset.version and step.snapshot_format >= ruleset.format
    if claimed < installed and claimed <= _FIRST_RELEASE:
        return claimed == _FIRST_RELEASE and step.rules_version == step.snapshot_format == 1
    return step.rules_version <= ruleset.version and step.snapshot_format <= ruleset.format


def _numbers(release: str) -> tuple[int, ...]:
    """The first three numbers of a release, so that 1.1 and 1.1.0.dev2 both count as 1.1.0."""
    leading = re.match(r"[0-9]+(\.[0-9]+)*", release)
    return (*map(int, leading[0].split(".") if leading else ()), 0, 0, 0)[:3]
