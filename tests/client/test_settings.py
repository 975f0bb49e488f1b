import pytest

from mazerace.errors import BadInput
from mazerace.game.rules import Rules
from mazerace_client import settings
from mazerace_client.ui.app.keymap import Keymap

TYPED = '# mine\nname = "Zoë"  # short\n\n[keys]\nhint = ["h", "F1"]\n\n[rules]\nsize = "21x41"\nloops = 1\n'


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.toml"


@pytest.mark.parametrize("saved", [TYPED.encode(), TYPED.replace("\n", "\r\n").encode("utf-8-sig")])
def test_remembering_keeps_what_was_typed(path, saved):
    path.write_bytes(saved)
    assert settings.load(path).rules == Rules(size=(21, 41), loops=1)
    settings.remember(path, {"theme": "light", "rules": Rules(fog="hard")})
    assert settings.load(path) == settings.Settings("Zoë", "light", keys={"hint": ["h", "F1"]}, rules=Rules(fog="hard"))
    assert path.read_text(encoding="utf-8").startswith('# mine\nname = "Zoë"  # short\n')


@pytest.mark.parametrize(
    ("typed", "place"),
    [
        ('name = "a"\ntheme = dark', "line 2, column 9"),
        ('theme = "blue"', "`theme`"),
        ("colour = 1", "`colour`"),
        ("[rules]\npace = 99", "`rules.pace`"),
        ("[rules]\nsize = 4", "`rules.size`"),
        ('[keys]\nhint = "hyper"', "keys.hint"),
        ("[keys]\nhint = 3", "keys.hint"),
        ('[keys]\nhint = "c-c"', "keys.hint"),
        ('[keys]\njump = "j"', "keys.jump"),
        ('[keys]\nhint = "z"\nmap = "z"', "keys.hint and keys.map"),
        ('[keys]\nchat = "enter"', "keys.accept is left with no key"),
        ('[keys]\nup = "t"', "keys.hint is left with no key"),
    ],
)
def test_a_mistake_is_named_with_its_place_and_the_file_is_kept(path, typed, place):
    path.write_text(typed)
    for use in (settings.load, lambda path: settings.remember(path, {"name": "Sam"})):
        with pytest.raises(BadInput) as error:
            use(path)
        assert place in str(error.value) and str(path) in str(error.value)
    assert path.read_text() == typed


def test_values_are_taken_as_people_type_them(path):
    name = "e\u0301" * 20
    path.write_text(f'name = "{name}"\ntheme = "Light"\n[rules]\nsize = 21\nfog = "HARD"\n', encoding="utf-8")
    assert settings.load(path) == settings.Settings("é" * 20, "light", rules=Rules(size=(21, 21), fog="hard"))


def test_a_rebound_key_gives_up_its_old_job():
    keys = Keymap({"hint": ["h", "F1"], "run_left": "c-left"})
    assert keys.means("h", "hint") and keys.means("f1", "hint") and keys.means("a", "left")
    assert not keys.means("h", "left") and not keys.means("t", "hint")
    assert keys.shown("run_left") == "Ctrl+←"


@pytest.mark.parametrize("part", ["a.", '"a" . ', "'a'.", '"\\"".'])
@pytest.mark.parametrize("line", ["{}a = 1", "[{}a]", "x = {{ {}a = 1 }}"])
def test_an_endless_key_is_refused_before_it_is_parsed(path, part, line):
    path.write_text("# " + "." * 200 + "\n" + line.format(part * 9000))
    with pytest.raises(BadInput, match="at most 16 parts, at line 2"):
        settings.load(path)


@pytest.mark.parametrize(
    ("action", "key"), [("left", ","), ("right", "."), ("hint", "p"), ("chat", "!"), ("help", "y"), ("save", "v")]
)
def test_stored_settings_keep_a_key_that_a_newer_action_also_wants(path, action, key):
    path.write_text(f'[keys]\n{action} = "{key}"\n')
    assert Keymap(settings.load(path).keys).means(key, action)


def test_settings_that_take_every_key_of_a_newer_action_still_open(path):
    path.write_text('[keys]\nmap = ["y", "c-y", ",", "f4"]\n')
    keys = Keymap(settings.load(path).keys)
    assert keys.means("y", "map") and keys.shown("copy") == ""
    assert keys.shown_together("move_back", "move_on").strip() == "."
