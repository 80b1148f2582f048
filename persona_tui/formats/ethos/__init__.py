"""An Ethos personality: a folder of SOUL.md, config.yaml and toolset.yaml."""

from persona_tui.formats import bundle
from persona_tui.formats.base import Clue, Format
from persona_tui.formats.encoding import TextForm
from persona_tui.formats.ethos.fields import FIELDS, NOTES
from persona_tui.formats.ethos.files import CONFIG, FILES, SOUL, TOOLS, trimmed
from persona_tui.formats.ethos.reading import EthosReading
from persona_tui.formats.ethos.recognising import is_personality
from persona_tui.formats.ethos.toolset import NO_TOOLS
from persona_tui.model.fields import PROSE, Values
from persona_tui.model.prompt import Part, Prompt

__all__ = ["ETHOS", "recognise", "variant"]


class EthosFormat(Format):
    name = "ethos"
    title = "an Ethos personality"
    language = "markdown"
    fields = FIELDS
    file_name = SOUL
    files = FILES
    notes = NOTES
    caveat = "Ethos sends SOUL.md whole, along with its own context, such as memory and skills."

    def read(self, text: str, form: TextForm) -> EthosReading:
        return EthosReading(text, form)

    def default_text(self) -> str:
        return bundle.join({SOUL: "", CONFIG: "", TOOLS: f"{NO_TOOLS}\n"}, FILES)

    def prompt(self, values: Values) -> Prompt:
        soul = trimmed(str(values[PROSE] or ""))
        return Prompt((Part(SOUL, soul, PROSE),) if soul else ())


ETHOS = EthosFormat()


def recognise(clue: Clue) -> Format | None:
    return ETHOS if is_personality(clue) else None


def variant(clue: Clue) -> Format:
    return ETHOS
