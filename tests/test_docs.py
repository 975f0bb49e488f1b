"""The manual keeps up with the code."""

import re
from pathlib import Path

import pytest

from mazerace.game.rules import RULES
from mazerace.protocol import wire
from mazerace_client import settings
from mazerace_client.ui.app.keymap import EDITOR_KEYS, OTHER_KEYS, RACE_KEYS
from mazerace_client.wording import rule_value

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", [*wire.decode_command.kinds.values(), *wire.decode_report.kinds.values()])
def test_the_protocol_page_has_every_message_with_its_fields_in_order(kind):
    row = re.search(rf"^\| `{re.escape(kind.__struct_config__.tag)}` \|(.*?)\|", page("protocol.md"), re.MULTILINE)
    assert tuple(re.findall(r"(?:`|, )(\w+)", row[1])) == kind.__struct_fields__


def test_the_playing_page_has_every_rule_and_action(tmp_path):
    text = page("playing.md")
    for rule in RULES.values():
        assert f"| `--{rule.name.replace('_', '-')}` | `{rule_value(rule.default)}` |" in text
    assert all(f"`{action}`" in text for action in (*RACE_KEYS, *OTHER_KEYS, *EDITOR_KEYS))
    (example := tmp_path / "settings.toml").write_text(re.search(r"```toml\n(.*?)```", text, re.DOTALL)[1])
    assert settings.load(example).rules.size == (29, 57)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, heading in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", path.read_text(encoding="utf-8")):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


def test_every_path_on_the_architecture_page_exists():
    roots = [ROOT, *ROOT.glob("*/mazerace*")]
    for name in re.findall(r"`([\w./]+(?:\.py|\.md|\.toml|/))`", page("architecture.md")):
        assert any((root / name).exists() for root in roots), name
