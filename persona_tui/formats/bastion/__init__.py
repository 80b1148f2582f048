"""Bastion's `personas/<slug>/SOUL.md`, in the shape of its loader, of its persona engine, or both."""

import re
from datetime import datetime

from persona_tui.formats import SOUL
from persona_tui.formats.base import Clue, Format
from persona_tui.formats.bastion.fields import BLOCK, FIELDS, KEYS, NOTES, TIER, TIERS
from persona_tui.formats.bastion.reading import BastionReading
from persona_tui.formats.encoding import TextForm
from persona_tui.formats.front_matter.layout import EMPTY, Dialect, lay_out
from persona_tui.formats.front_matter.reading import body_prompt
from persona_tui.model.fields import Value, Values, items_of
from persona_tui.model.prompt import Prompt
from persona_tui.model.routing import (
    BASE_WEIGHT,
    CREATED_AT,
    CURRENT_WEIGHT,
    DEFAULT_WEIGHT,
    DOMAINS,
    KEYWORDS,
    SKILLS,
)
from persona_tui.model.slugs import slug_of

__all__ = ["BASTION", "recognise", "variant"]

_FLOW_KEY = re.compile(r"""[{,]\s*+["']?(\w++)["']?\s*+:""")


class BastionFormat(Format):
    name = "bastion"
    title = "a Bastion persona"
    language = "markdown"
    fields = FIELDS
    file_name = SOUL
    notes = NOTES

    def read(self, text: str, form: TextForm) -> BastionReading:
        return BastionReading(text, form, KEYS)

    def default_text(self) -> str:
        return EMPTY

    def prompt(self, values: Values) -> Prompt:
        return body_prompt(values)

    def required(self, values: Values) -> Values:
        name = str(values.get("name") or values.get("slug") or "persona")
        weight = DEFAULT_WEIGHT if values.get(BASE_WEIGHT) is None else values[BASE_WEIGHT]
        needed: dict[str, Value] = {
            "name": name,
            "slug": slug_of(name),
            TIER: TIERS[0],
            BASE_WEIGHT: weight,
            CREATED_AT: datetime.now().astimezone().isoformat(timespec="seconds"),
            **dict.fromkeys((DOMAINS, KEYWORDS, SKILLS), ()),
        }
        if domains := items_of(values.get(DOMAINS)):
            needed["description"] = f"Helps with {', '.join(domains)}."
        unset = {name: value for name, value in needed.items() if values.get(name) in (None, "")}
        return unset | {CURRENT_WEIGHT: weight}


BASTION = BastionFormat()


def recognise(clue: Clue) -> Format | None:
    if clue.suffix != ".md":
        return None
    layout = lay_out(clue.text, Dialect.STRICT)
    head = clue.text[layout.start : layout.end]
    keys = set(_FLOW_KEY.findall(head)) if head.lstrip().startswith("{") else layout.top_keys
    if clue.path.name.lower() == BASTION.file_name.lower():
        return BASTION if keys & {BLOCK, "base_weight"} else None
    # Under another name it takes more: a page about a bastion host is no persona.
    is_sure = (BLOCK in keys and TIER in head) or keys >= {"base_weight", "trigger_keywords"}
    return BASTION if is_sure else None


def variant(clue: Clue) -> Format:
    return BASTION
