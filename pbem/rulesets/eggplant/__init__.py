"""Eggplant Strategy, by Enraged Eggplant."""

from pbem.core.atlas import Atlases
from pbem.core.deferred import Deferred
from pbem.core.ruleset import Ruleset, Seats
from pbem.rulesets.eggplant.events import AnyEvent, as_first_released
from pbem.rulesets.eggplant.orders.language import LANGUAGE
from pbem.rulesets.eggplant.rules import Rules
from pbem.rulesets.eggplant.state import State
from pbem.rulesets.eggplant.view import View, view

# A command uses only a few of the parts below, so each is imported when it is first used.
_later = Deferred(__name__)

RULESET = Ruleset(
    name="eggplant",
    title="Eggplant Strategy",
    package="pbem",
    version=2,
    seats=Seats(fewest=2, most=500, usual=6),
    turn_hours=72,
    missed_turns_before_bot=3,
    language=LANGUAGE,
    rules_type=Rules,
    state_type=State,
    view_type=View,
    event_type=AnyEvent,
    as_first_released=as_first_released,
    seat=_later("factions.creation:seat"),
    seat_warnings=_later("factions.races:race_warnings"),
    setup=_later("setup.world:setup"),
    check=_later("check:check"),
    names=_later("names:names"),
    hopeless=_later("hopeless:hopeless"),
    reword=_later("names:reword"),
    forecast=_later("forecast.outlook:forecast"),
    resolve=_later("resolve:resolve"),
    view=view,
    outcome=_later("outcome:outcome"),
    bots=_later.table("bots:BOTS"),
    choose_bots=_later("bots:choose_bots"),
    random_orders=_later("playtest:random_orders"),
    picture=_later("picture:picture"),
    atlas=Atlases(survey=_later("atlas.survey:survey"), choices=_later("atlas:choices")),
    public_view=_later("public:public_view"),
    world_picture=_later("picture:world_picture"),
    faults=_later("faults:faults"),
    after_edit=_later("edits:after_edit"),
    aim_event=_later("edits:aim_event"),
    join=_later("setup.world:join"),
    odds=_later("battle.odds:odds"),
    odds_in_game=_later("forecast.question:odds_in_game"),
    tally=_later("playtest:tally"),
    buildable=_later("playtest:buildable"),
    factions=_later("factions.creation:premade_handles"),
    factions_for_bots=_later("bots:factions_for"),
    scenarios=_later.record("scenarios:SCENARIOS"),
)
