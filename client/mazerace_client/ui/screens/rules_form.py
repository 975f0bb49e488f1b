"""Choose the rules. The rows come from the rules themselves."""

from msgspec.structs import replace

from mazerace.errors import BadInput
from mazerace.game.modes import MODES, changed, check_rules
from mazerace.game.party import CHOSEN_BY_THE_PARTY, as_party
from mazerace.game.rules import DEFAULT, RULES, Rule, Rules
from mazerace.game.twists import TWISTS
from mazerace.generation.options import parse_size
from mazerace_client.ui.app.context import AppContext
from mazerace_client.ui.drawing.canvas import Canvas, Line
from mazerace_client.ui.drawing.widgets import Column
from mazerace_client.ui.screens.dialogs import Prompt
from mazerace_client.ui.screens.screen import KeyAction, ListScreen
from mazerace_client.wording import rule_value

_FIRST_ROWS = "party", "mode", "twist"
_SIZES = ((9, 15), (13, 25), (16, 16), (19, 37), (29, 57), (41, 81), (101, 101), (201, 201), (501, 501))


def _stepped(rule: Rule, rules: Rules, by: int) -> object:
    value = getattr(rules, rule.name)
    if rule.name == "teams":
        return min(max(value + by, 2), rule.high) if value + by > 1 or by > 0 else 0
    if rule.kind in (int, float):
        step = 1 if rule.kind is int else 0.05
        return rule.kind(min(max(round(value + by * step, 2), rule.low), rule.high))
    unsuited = MODES[rules.mode].unsuited_twists if rule.name == "twist" else ()
    choices = [choice for choice in rule.choices if choice not in unsuited]
    options = sorted({*_SIZES, value}) if rule.kind is tuple else choices or (False, True)
    return options[(options.index(value) + by) % len(options)] if value in options else options[0]


def _row_order(rule: Rule) -> int:
    """The rest keep the order in which they are declared."""
    return _FIRST_ROWS.index(rule.name) if rule.name in _FIRST_ROWS else len(_FIRST_ROWS)


class RulesForm(ListScreen[Rules]):
    def __init__(self, context: AppContext, rules: Rules, verb: str, fixed: tuple[str, ...] = ()) -> None:
        super().__init__(context)
        self._fixed = fixed
        self._rules = rules
        self._verb = verb

    @property
    def _rows(self) -> list[Rule]:
        """Only those that have a say in the game as it is set now."""
        rules, mode = self._rules, MODES[self._rules.mode]
        idle = {
            "ends": mode.places_ends,
            "teams": not mode.allows_teams,
            "bot_level": not rules.bots and mode.fewest_racers < 2 and not rules.party,
        }
        hidden = {
            *self._fixed,
            *(CHOSEN_BY_THE_PARTY if rules.party else ()),
            *(name for name, is_idle in idle.items() if is_idle),
        }
        return sorted((rule for rule in RULES.values() if rule.name not in hidden), key=_row_order)

    @property
    def row_count(self) -> int:
        return len(self._rows)

    def actions(self) -> list[KeyAction]:
        on_size = self._rows[self.cursor].kind is tuple
        return [
            KeyAction("accept", self._verb, self._accept),
            *self.cursor_actions(),
            KeyAction("left", "change", lambda: self._change(-1), ("left", "right")),
            KeyAction("right", "", lambda: self._change(1)),
            *([KeyAction("rules", "type a size", lambda: self.open(self._type_size))] if on_size else []),
            *super().actions(),
        ]

    def draw(self, canvas: Canvas) -> None:
        styles, area = canvas.styles, self.draw_header(canvas, "Rules")
        rows: list[list[Line]] = []
        for index, rule in enumerate(self._rows):
            value, chosen = getattr(self._rules, rule.name), index == self._cursor
            value = ("none" if rule.kind is int and not value else rule_value(value)).center(11)
            label = [(rule.name.replace("_", " ").capitalize(), styles.strong if chosen else styles.normal)]
            rows.append([label, [(f"◄ {value} ►", styles.accent) if chosen else (f"  {value}  ", styles.normal)]])
        area = area.middle(area.width - 2, len(rows) + 3)
        self.draw_list(canvas, area.trim(bottom=3), (Column(), Column()), rows)
        canvas.write(area.trim(top=area.height - 2), canvas.wrap([(self._help(), styles.dim)], area.width), 0.5)
        self.draw_footer(canvas)

    def _help(self) -> str:
        rule = self._rows[self.cursor]
        sentences = {"mode": MODES[self._rules.mode].sentence, "twist": TWISTS[self._rules.twist].sentence}
        return sentences.get(rule.name) or rule.help

    def _accept(self) -> None:
        try:
            check_rules(self._rules)
        except BadInput as error:
            self.notify(str(error))
            return
        self.context.rules = self._rules
        self.close(self._rules)

    def _change(self, by: int) -> None:
        rule = self._rows[self.cursor]
        rules = changed(self._rules, **{rule.name: _stepped(rule, self._rules, by)})
        if rule.name == "party":
            rules = as_party(rules) if rules.party else replace(rules, rounds=1, handicap=False)
        mode = MODES[rules.mode]
        self._rules = replace(
            rules,
            teams=rules.teams if mode.allows_teams else 0,
            ends=DEFAULT.ends if mode.places_ends else rules.ends,
            twist=DEFAULT.twist if rules.twist in mode.unsuited_twists else rules.twist,
        )

    async def _type_size(self) -> None:
        async def take(text: str) -> None:
            self._rules = replace(self._rules, size=parse_size(text))

        await Prompt(self.context, RULES["size"].help, 12).until_taken(take)
