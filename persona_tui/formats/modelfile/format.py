"""An Ollama Modelfile, and what Ollama sends for one."""

import re
from dataclasses import replace

from persona_tui.formats.base import Format, PersonaState
from persona_tui.formats.export_option import ExportOption
from persona_tui.formats.file_probe import FileProbe
from persona_tui.formats.layout import FileLayout
from persona_tui.formats.modelfile.checks import sends_system
from persona_tui.formats.modelfile.parsing import FIELDS, MESSAGES, ParsedModelfile, turn_of
from persona_tui.formats.modelfile.syntax import (
    COMMENT,
    FROM,
    PARAMETERS,
    STOP,
    parameter_field_name,
    parse,
    printable,
)
from persona_tui.model.encoding import Encoding
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import MODEL, PROSE, Values, items_of
from persona_tui.model.prompt import Cut, Part, estimated_tokens
from persona_tui.model.request import SYSTEM, Chat, Message, Request

# A model's name or path, as opposed to the rest of "From now on" or of a Python import.
_MODEL_NAME = re.compile(r"\S+(?:\s+#.*)?|(?:[./~]|[A-Za-z]:\\).*")


class _ModelfileLayout(FileLayout):
    def default_slug(self, file_name: str, folder_name: str) -> str:
        # What is left has no suffix: the dot in Modelfile-llama3.1 is a part of its name.
        rest = re.sub(r"(?i)\.?modelfile\.?|\.txt$", "", file_name)
        return super().default_slug(rest.replace(".", "-"), folder_name)


class ModelfileFormat(Format):
    name, runtime = "modelfile", "ollama"
    title = "an Ollama Modelfile"
    label = "Modelfile"
    layout: FileLayout = _ModelfileLayout("Modelfile", patterns=("*modelfile*",), is_name_conclusive=True)
    export = ExportOption("{}.Modelfile", "for Ollama", model_help="Its FROM line, such as llama3.2.")
    fields = FIELDS
    language = "docker"
    notes = dict.fromkeys(
        ("Core", "Examples", "Parameters"), "A change takes effect once `ollama create` is run again."
    )
    caveat = "Ollama sets this in the model's template."

    @classmethod
    def recognises(cls, probe: FileProbe) -> bool:
        name = probe.path.name.lower()
        is_text = probe.text or not probe.content
        if name.endswith("modelfile") and is_text and not probe.text.startswith("#!"):
            return True
        # Any other name is only a hint, as modelfile.py and modelfile.md have it too.
        is_hinted = "modelfile" in name and "dockerfile" not in name
        has_model = has_other_instruction = False
        try:
            for one in parse(probe.text):
                has_model |= one.word == FROM and _MODEL_NAME.fullmatch(one.value) is not None
                has_other_instruction |= one.word not in (FROM, COMMENT)
                if has_model and (has_other_instruction or is_hinted):
                    return True
        except PersonaError:
            return False
        return is_hinted and has_other_instruction

    def read(self, text: str, encoding: Encoding) -> ParsedModelfile:
        return ParsedModelfile(text, encoding)

    def default_text(self) -> str:
        return ""

    def request(self, state: PersonaState, chat: Chat) -> Request:
        parsed = state.parsed
        assert isinstance(parsed, ParsedModelfile)
        return request_of(state.values, parsed.template.value if parsed.template else "", chat)

    def required(self, values: Values) -> Values:
        if not str(values.get(MODEL) or "").strip():
            raise PersonaError(
                "a Modelfile needs a model for its FROM line",
                "name one with `convert --model`, or set capabilities.model",
            )
        return {}


_SMALLEST_CONTEXT = 4096
_NEVER_SENT = (
    "SYSTEM is never sent, as TEMPLATE never reaches `.System`; add `{{ .System }}` outside any `if .First`"
)


def request_of(values: Values, template: str, chat: Chat) -> Request:
    turns = [(role, printable(text)) for role, text in filter(None, map(turn_of, items_of(values[MESSAGES])))]
    system = [Part("SYSTEM", text, PROSE)] if (text := printable(str(values[PROSE] or ""))) else []
    # Ollama joins messages of one role that follow each other.
    while turns and turns[0][0] == SYSTEM:
        system.append(Part("MESSAGE", turns.pop(0)[1], MESSAGES, opens_section=True))
    if not sends_system(template):
        system = [replace(part, cut=Cut(0, len(part.text), _NEVER_SENT, "")) for part in system]
    elif system:
        system[0] = replace(system[0], cut=_overflow(values, system, chat))
    examples = [Message.of(role, Part("MESSAGE", text, MESSAGES)) for role, text in turns]
    opening = [Message.of(SYSTEM, *system)] if system else []
    return Request((*opening, *examples, *chat), _sampling(values))


def _overflow(values: Values, system: list[Part], chat: Chat) -> Cut | None:
    """Estimate how much of the start is lost. Ollama first drops every turn but the last."""
    given = _value(values, "num_ctx")
    context = given if isinstance(given, int) and given > 0 else _SMALLEST_CONTEXT
    tokens = sum(estimated_tokens(part.text) for part in system)
    excess = tokens + sum(estimated_tokens(message.content.text) for message in chat[-1:]) - context
    if excess <= 0:
        return None
    text = system[0].text
    end = min(len(text), 1 + len(text) * excess // max(1, estimated_tokens(text)))
    limit = f"num_ctx is {context:,}" if given == context else f"the context can be as small as {context:,}"
    reason = f"SYSTEM has about {tokens:,} tokens and {limit}, so Ollama would cut its start"
    return Cut(0, end, f"{reason}; shorten it, or raise num_ctx")


def _sampling(values: Values) -> dict[str, object]:
    sampling: dict[str, object] = {}
    for name, parameter in PARAMETERS.items():
        value = _value(values, name)
        is_unlimited = name == "num_predict" and isinstance(value, int) and value < 1
        if value is not None and parameter.sent_as is not None and not is_unlimited:
            sampling[parameter.sent_as or name] = value
    return sampling


def _value(values: Values, name: str) -> object:
    """Return a parameter as Ollama reads it, or None if it is not set or not valid."""
    texts = [printable(text) for text in items_of(values[parameter_field_name(name)])]
    if not texts:
        return None
    return texts if name == STOP else PARAMETERS[name].value_of(texts[0].strip())
