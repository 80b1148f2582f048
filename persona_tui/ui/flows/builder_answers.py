"""The builder's questions, the answers given so far, and the persona that they describe."""

from dataclasses import dataclass, field
from typing import NamedTuple

from persona_tui.formats.base import Format, tools_of
from persona_tui.formats.document import Document
from persona_tui.formats.registry import default_format
from persona_tui.model.access import READ, SEARCH
from persona_tui.model.blocks import BASE_WEIGHT, DEFAULT_WEIGHT, DOMAINS, KEYWORDS, SKILLS
from persona_tui.model.errors import PersonaError
from persona_tui.model.fields import MODEL, PROSE, TOOLSET, Value, items_of, number_in, split_commas
from persona_tui.model.text import quoted
from persona_tui.review.masking.secrets import new_secrets, secret_warning
from persona_tui.store import templates


class BuilderStep(NamedTuple):
    label: str
    question: str


_DESCRIPTION = "description"
# Keyed by the field that the answer goes into.
STEPS = {
    "name": BuilderStep("Name", "What is it called?"),
    _DESCRIPTION: BuilderStep(
        "Description", "When should it be called? Its runtime chooses an agent by these words."
    ),
    MODEL: BuilderStep("Model", "Which model is it built on? Such as llama3.2."),
    TOOLSET: BuilderStep("Access", "What may it do? Space ticks a tool."),
    PROSE: BuilderStep("Identity", "Who is it? Such as: A patient tutor who answers with questions."),
    DOMAINS: BuilderStep("Domains", "What does it know about? Put commas between: code, architecture."),
    "tone": BuilderStep("Voice", "How does it sound? Put commas between: technical, direct."),
    KEYWORDS: BuilderStep(
        "Keywords", "Which words in a message call it up? Put commas between: deploy, bug."
    ),
    SKILLS: BuilderStep(
        "Skills", "Space ticks a skill. Only those in {} can be given; nothing is installed."
    ),
    BASE_WEIGHT: BuilderStep(
        "Weight", "From 0 to 1: its say when several answer, and its claim when none matches."
    ),
}
_ROUTED_PERSONA_STEPS = ("name", DOMAINS, "tone", KEYWORDS, SKILLS, BASE_WEIGHT)
_FILLED_BY_TEMPLATE = (DOMAINS, "tone", KEYWORDS, BASE_WEIGHT)


@dataclass
class Answers:
    typed: dict[str, str] = field(default_factory=dict)
    from_template: dict[str, str] = field(default_factory=dict)
    confirmed_keywords: set[str] = field(default_factory=set)
    template: str | None = None
    chosen_format: type[Format] | None = None
    skills: tuple[str, ...] | None = None
    picked_tools: dict[type[Format], tuple[str, ...]] = field(default_factory=dict)

    @property
    def format(self) -> type[Format]:
        return self.chosen_format or type(default_format())

    @property
    def tools(self) -> tuple[str, ...]:
        """The tools that were picked for the chosen runtime. At first, those that read and search."""
        if self.format in self.picked_tools:
            return self.picked_tools[self.format]
        usual = tools_of(self.format).usual
        return tuple(dict.fromkeys((*usual.get(READ, ()), *usual.get(SEARCH, ()))))

    @property
    def has_identity(self) -> bool:
        return PROSE in self.steps and bool(self.value(PROSE))

    @property
    def steps(self) -> list[str]:
        """The fields that the chosen runtime uses."""
        if self.format.agent:
            if tools_of(self.format).can_be_limited:
                return ["name", _DESCRIPTION, TOOLSET]
            return ["name", _DESCRIPTION]
        if self.format.workspace:
            return list(_ROUTED_PERSONA_STEPS)
        if self.format.name == default_format().name:
            return ["name", PROSE, "tone"]
        return ["name", MODEL] if _needs_model(self.format()) else ["name"]

    def step(self, name: str) -> BuilderStep:
        if name == "tone" and not self.format.workspace:
            return STEPS[name]._replace(label="Tone")  # Missy's word for it.
        return STEPS[name]

    def value(self, name: str) -> Value:
        """Parse the answer for a field, raising a PersonaError if it is invalid."""
        if name == SKILLS:
            return self.skills or ()
        if name == TOOLSET:
            return self.tools
        text = self.typed.get(name, "").strip()
        if name == _DESCRIPTION and not text:
            raise PersonaError("Without one it is never called", "say when to use it")
        if name in ("name", MODEL) and not text:
            raise PersonaError(f"It needs a {STEPS[name].label.lower()}", "type one")
        if name == BASE_WEIGHT:
            return _parse_weight(text)
        if keys := new_secrets("", text):
            raise PersonaError(secret_warning(keys[0]), "remove it")
        return text if name in ("name", _DESCRIPTION, MODEL, PROSE) else split_commas(text)

    def use_template(self, template: templates.Template | None) -> None:
        """Replace the answers that came from a template, keeping those that the user typed."""
        users_answers = {}
        for name, text in self.typed.items():
            if text != self.from_template.get(name, ""):
                users_answers[name] = text
        self.template = None
        self.from_template = {}
        if template is not None:
            self.template = template.name
            for name in _FILLED_BY_TEMPLATE:
                if value := template.document.values.get(name):
                    self.from_template[name] = ", ".join(items_of(value))
        self.typed = self.from_template | users_answers

    def fill_in(self, document: Document) -> Document:
        """Return a new persona's document with the answers written into it."""
        changes: dict[str, Value] = {}
        if TOOLSET in self.steps:
            changes |= tools_of(document.format).limit_to(self.tools)
        if SKILLS not in self.steps and document.values.get(SKILLS):
            changes[SKILLS] = ()  # A template's skills may not be in this workspace, and none was asked for.
        for name in self.steps:
            if name == TOOLSET or name not in document.values:
                continue
            if name == PROSE and not self.has_identity:
                continue
            value = self.value(name)
            # An empty list is written only for the keywords, or to clear what the template gave.
            replaces_template = self.template and document.values[name]
            if value != () or name == KEYWORDS or replaces_template:
                changes[name] = value
        return document.with_values(changes)

    def abilities_not_asked_for(self, document: Document) -> list[str]:
        if TOOLSET not in self.steps or not self.tools:
            return []
        access = document.format.access(document)
        if not access:
            return []
        kinds = tools_of(self.format).kinds
        asked_for = {kinds.get(tool.partition("(")[0]) for tool in self.tools}
        return [ability for ability in access.abilities if ability not in asked_for]


def _parse_weight(text: str) -> float:
    weight = number_in(text) if text else DEFAULT_WEIGHT
    if weight is None or not 0 <= weight <= 1:
        raise PersonaError(f"{quoted(text)} is not a weight", "use a number from 0 to 1, such as 0.8")
    return abs(weight)  # "-0" is in range, and is written without its sign.


def _needs_model(persona_format: Format) -> bool:
    try:
        persona_format.required(Document(persona_format, persona_format.default_text()).values)
    except PersonaError:
        return True
    return False
