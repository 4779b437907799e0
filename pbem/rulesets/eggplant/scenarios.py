"""Lists the functions that the host calls to read, make and describe a GM's scenario."""

from functools import partial

from pbem.core.ruleset import Scenarios
from pbem.rulesets.eggplant.picture import GLYPHS
from pbem.rulesets.eggplant.setup.scenario import cast, describe, fairness, make, records

SCENARIOS = Scenarios(
    kind=records.Scenario,
    cast=cast.cast,
    setup=make.setup,
    describe=partial(describe.describe, GLYPHS),
    warnings=fairness.warnings,
    as_written=describe.as_written,
)
