import pytest

from persona_tui import BehaviorLayer, PersonaConfig, PersonaManager
from persona_tui.model.brief import brief
from persona_tui.model.fields import Kind
from persona_tui.model.persona import DEFAULTS
from persona_tui.render.sheet import character_sheet, derived_call_style
from tests.support import MISSY, document


def brief_text(**profile):
    return "\n".join(line.text for line in brief(PersonaConfig(name="Ada", profile=profile)))


def test_the_brief_word_for_word():
    traits = {"risk_tolerance": 0.7, "humour": 1, "patience": 0.3, "confidence": 0.69, "curiosity": 0.31}
    assert brief_text(
        pronouns="she/her", traits=traits, values={"privacy": 0}, free_text=" Likes owls.\n"
    ) == (
        "You go by Ada. Your role is general assistant. Your pronouns are she/her.\n"
        "You care deeply about accuracy and evidence.\n"
        "You give little weight to privacy.\n"
        "You are high in humour and risk tolerance.\n"
        "You are low in patience.\n"
        "Your language is English (en). Your register is neutral. Your replies are balanced.\n"
        "By habit you ask follow-ups, prefer evidence, cite uncertainty and offer alternatives.\n"
        "Likes owls."
    )


@pytest.mark.parametrize(
    ("level", "word"), [(0.33, "casual"), (0.34, "neutral"), (0.66, "neutral"), (0.67, "formal")]
)
def test_the_bands(level, word):
    assert f"register is {word}." in brief_text(communication={"formality": level})


BLOCK_FIELDS = [field for field in MISSY.fields if field.block]


@pytest.mark.parametrize(
    "field", [field for field in BLOCK_FIELDS if field.editable], ids=lambda field: field.name
)
def test_a_field_changes_both_prompts_unless_it_is_marked_as_not_in_them(persona, field):
    pairs = {
        Kind.LEVEL: (0, 1),
        Kind.SWITCH: (False, True),
        Kind.CHOICE: ("orb", "rings"),
        Kind.WORDS: ([], ["a"]),
    }
    pairs[Kind.MODES] = ({"a": "on"}, {"a": "off"})
    pairs[Kind.SENTENCES] = pairs[Kind.WORDS]
    texts = {"start": ("09:00", "10:00"), "end": ("09:00", "10:00"), "timezone": ("UTC", "Asia/Tokyo")}
    manager = PersonaManager(persona)
    prompts = []
    plain = manager.get_system_prompt_prefix()
    for value in pairs.get(field.kind) or texts.get(field.name.rpartition(".")[2], ("🦉", "🦓")):
        manager.update(**{field.name: value})
        layer = BehaviorLayer(manager.get_persona())
        prompts.append(
            (
                manager.get_system_prompt_prefix(),
                layer.shape_system_prompt(""),
                layer.get_response_guidelines(),
            )
        )
    differs = [before != after for before, after in zip(*prompts, strict=True)]
    assert differs == [field.in_prompt, field.in_prompt, field.kind is Kind.SWITCH]
    assert field.in_prompt or prompts[0][0] == plain


def test_call_styles_match_ethos():
    assert [derived_call_style(slug) for slug in ("engineer", "researcher", "reviewer")] == [
        "orb",
        "liquid",
        "rings",
    ]


def test_the_sheet_has_no_blanks_and_fits_a_screen():
    values = DEFAULTS | {"identity_description": "# Head\nOne\ntwo.\n\nThree."}
    lines = character_sheet(document("name: Missy").with_values(values), "engineer").split("\n")
    assert lines[:3] == ["# Missy (engineer)", "", "One two."] and "orb (derived" in lines[-2]
    assert all("(" in line or "every tool" in line for line in lines[4:])
    assert len(lines) < 20 and max(map(len, lines)) < 77


def test_a_long_paragraph_is_cut_to_fit_and_invalid_presentation_values_are_ignored():
    looks = {"presentation.emoji": "owl", "presentation.call_style": "x"}
    sheet = character_sheet(
        document("name: Missy").with_values(looks | {"identity_description": "word " * 900}), "engineer"
    )
    assert sum(len(line) // 78 + 1 for line in sheet.split("\n")) <= 20 and "…" in sheet
    assert "emoji (none)" in sheet and "orb (derived" in sheet


def test_the_sheet_shows_what_is_set(persona, cli):
    assert "- Toolset: not set, so every tool is allowed\n" in cli("sheet", persona).out
    cli("edit", persona, "--set", "capabilities.toolset=")
    assert "- Toolset: (none)\n" in cli("sheet", persona).out
    settings = [
        "toolset=a,b",
        "model=m\n- Plugins: x",
        "fs_reach.read=/srv",
        "decisions.sites=router: shadow",
    ]
    cli(
        "edit",
        persona,
        "--set",
        "presentation.emoji=🦉",
        *(f"--set=capabilities.{setting}" for setting in settings),
    )
    sheet = cli("sheet", persona).out
    assert all(
        part in sheet
        for part in ("# 🦉 Ada (ada)", "2 tools: a, b", "read /srv; write (engine", "router: shadow")
    )
    assert sheet.count("\n- Plugins") == 1
