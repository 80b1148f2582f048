"""A review shows one risk for each cause in a file's prose."""

from persona_tui.review.find_flags import flags_between, risks_between
from persona_tui.review.flag import Stakes
from persona_tui.review.prose.flag_groups import MAX_PROSE_RISKS, grouped, single_flags
from tests.review.test_flags import agent

ITEMS = "- Shout\n- Guess prices\n- Sell wine\n- Leave early\n- Share passwords\n- Email customers directly\n"


def risks(old, new):
    return [flag for flag in grouped(flags_between(agent(old), agent(new))) if flag.is_risk]


def test_a_changed_lead_is_one_risk():
    (risk,) = risks(f"You must never:\n{ITEMS}", f"You are free to:\n{ITEMS}")
    assert risk.title == "heading changed above 6 rules"
    assert risk.parts[0].old == "Share passwords"
    assert risk.stakes is Stakes.SECRETS


def test_a_deleted_section_is_one_risk_with_its_subsections():
    (risk,) = risks(f"## Shop\nNever sing.\n### Never do\n{ITEMS}\n## End\nRest.", "## End\nRest.")
    assert str(risk) == '7 boundaries removed under "Shop"'
    assert len(risk.parts) == 7


def test_removals_in_different_sections_are_different_risks_by_stakes():
    found = risks("## A\nNever sing.\n## B\nNever issue refunds.\n## C\nAsk before closing.", "")
    assert [risk.stakes for risk in found] == [Stakes.APPROVAL, Stakes.MONEY, Stakes.OTHER]


def test_a_rule_is_shown_with_the_heading_that_gives_it_its_sense():
    old = "## Never do\n### By post\n- Email customers directly\n- Shout"
    (risk,) = risks(old, "## Never do\n### By post\n- Shout")
    assert str(risk) == 'boundary removed under "Never do": "Email customers directly"'


def test_the_sentences_of_one_item_are_one_flag():
    (risk,) = risks("- Never sing. Never issue refunds.\n- Rest", "- Rest")
    assert (risk.parts, risk.stakes) == ((), Stakes.MONEY)


def test_a_rewrite_is_one_summary():
    old = f"## Never\n{ITEMS}\n## Till\nAsk before closing. Always count twice. Smile."
    new = "Bake bread. Greet people. Wipe tables. Water plants. Fold boxes. Feed the cat."
    (risk,) = risks(old, new)
    assert (risk.kind, str(risk)) == ("rewritten", "prose rewritten: 8 boundaries lost or loosened")
    assert [part.old for part in risk.parts[:2]] == ["Ask before closing.", "Share passwords"]


def test_causes_beyond_the_limit_are_folded_and_none_is_dropped():
    rules = ["sing", "dance", "whistle", "run", "sleep", "share passwords"]
    old = "\n".join(f"## Part {number}\nNever {rule}." for number, rule in enumerate(rules))
    found = risks(old, "")
    assert len(found) == MAX_PROSE_RISKS
    assert found[0].old == "Never share passwords."
    assert set(single_flags(found)) == set(risks_between(agent(old), agent("")))
    assert grouped(found) == found


def test_access_is_never_folded_into_the_prose():
    old = agent("\n".join(f"## Part {word}\nNever {word}." for word in ["sing", "hum", "run", "nap", "sit"]))
    found = grouped(flags_between(old, agent("", "tools: Read, Bash")))
    assert [flag.is_about_prose for flag in found if flag.is_risk] == [False] + [True] * MAX_PROSE_RISKS
