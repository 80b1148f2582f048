"""The registry of lint rules. docs/rules.md is generated from it."""

from enum import StrEnum
from typing import Self


class Severity(StrEnum):
    ERROR = "error"
    """The runtime rejects the file or misreads it. `check` exits with 1."""
    WARNING = "warning"


_ERROR = Severity.ERROR
_WARNING = Severity.WARNING


class LintRule(StrEnum):
    """Each rule has a name, a usual severity and one line of help.

    The name is public: `check` prints it and `--ignore` takes it. Where a runtime makes a rule more or
    less severe, the code that raises the finding passes a severity, and the help says when.
    """

    severity: Severity
    help: str

    def __new__(cls, name: str, severity: Severity, help: str) -> Self:
        rule = str.__new__(cls, name)
        rule._value_ = name
        rule.severity = severity
        rule.help = help
        return rule

    AGENT_NAME = (
        "agent-name",
        _ERROR,
        "The runtime rejects the agent's name. Only the editor warns of one that just breaks a convention.",
    )
    APPROVAL_OFF = (
        "approval-off",
        _ERROR,
        "Ethos does not load a personality with approval off on a chat platform.",
    )
    ARCHIVED_BUT_LOADED = (
        "archived-but-loaded",
        _WARNING,
        "An archived agent is where its runtime can still load it. `--fix` moves it.",
    )
    BAD_HOOKS = ("bad-hooks", _ERROR, "`hooks` is malformed, so Claude Code skips the agent.")
    BAD_MODE = ("bad-mode", _ERROR, "An Ethos layering or approval mode is not one of the allowed words.")
    BAD_TEMPLATE = ("bad-template", _ERROR, "Ollama cannot parse the TEMPLATE.")
    BAD_TIER = ("bad-tier", _ERROR, "The privacy tier is not one that Bastion has.")
    BAD_VALUE = (
        "bad-value",
        _ERROR,
        "A value is too long, is not among the choices, or is a bad emoji, number, time or zone.",
    )
    BARE_TIME = (
        "bare-time",
        _WARNING,
        "A time in a Bastion file has no quotes, so YAML can read it as a number.",
    )
    BLANK_TOOLS = ("blank-tools", _WARNING, "`tools` is blank, which Claude Code reads as no tools at all.")
    BLOCK_TEXT = ("block-text", _ERROR, "Ethos does not read YAML block text. A warning in the description.")
    BOM = ("bom", _ERROR, "A byte order mark makes Ethos lose the first line of config.yaml.")
    BOOLEAN = ("boolean", _WARNING, "An Ethos switch is not written as `true` or `false`.")
    BROKEN_CHARACTER = ("broken-character", _WARNING, "A JSON string holds half of a surrogate pair.")
    CODING_INSTRUCTIONS = (
        "coding-instructions",
        _WARNING,
        "An output style does not say whether to keep Claude Code's coding guidance.",
    )
    CONTRADICTION = ("contradiction", _WARNING, "One instruction requires what another forbids.")
    CONTRADICTS_ACCESS = (
        "contradicts-access",
        _WARNING,
        "The prompt says read-only despite an editor or a shell, or calls for a missing tool.",
    )
    CONTROL_CHARACTER = ("control-character", _ERROR, "A raw control character makes Missy reject the file.")
    COPIES_DIFFER = (
        "copies-differ",
        _WARNING,
        "An agent lacks a boundary that its copy for another runtime has, or can do more than that copy.",
    )
    CRLF = ("crlf", _ERROR, "Ethos ignores the lines of config.yaml that end in CRLF or CR.")
    CUT_TEXT = ("cut-text", _WARNING, "The runtime leaves part of the text out of the prompt.")
    DIRECTION_MARK = (
        "direction-mark",
        _WARNING,
        "An invisible direction mark can make text look different from what the model gets.",
    )
    DROPPED_CHARACTER = ("dropped-character", _WARNING, "Ollama silently drops a character from a value.")
    DUPLICATE_ITEM = (
        "duplicate-item",
        _WARNING,
        "A list has the same item more than once. For tools, only the editor shows this.",
    )
    DUPLICATE_KEY = (
        "duplicate-key",
        _WARNING,
        "A key is set more than once, and only the last value counts.",
    )
    DUPLICATE_NAME = (
        "duplicate-name",
        _ERROR,
        "Two personas have the same name, and the runtime loads only one.",
    )
    EARLY_END = ("early-end", _ERROR, "Claude Code ends the front matter at a `---` inside a value.")
    EMPTY_PROMPT = (
        "empty-prompt",
        _ERROR,
        "The prompt is empty, and the runtime needs one. A warning for SOUL.md.",
    )
    ENCODING = (
        "encoding",
        _ERROR,
        "The runtime cannot read the file's encoding. A warning if it only had to be guessed.",
    )
    ESCAPE = (
        "escape",
        _WARNING,
        "The runtime does not undo an escape such as `\\n`, so it stays in the text.",
    )
    EVERY_TOOL = ("every-tool", _WARNING, "There is no list of tools, so the agent may use all of them.")
    EXTRA_SPACE = ("extra-space", _ERROR, "Ollama rejects more than one space after PARAMETER or MESSAGE.")
    FILE_NAME = (
        "file-name",
        _WARNING,
        "SOUL.md is named in another case, so it is not found on every file system.",
    )
    GENERIC_KEYWORD = (
        "generic-keyword",
        _WARNING,
        "A routing keyword is so short or common that it matches too many messages.",
    )
    HALF_HOURS = (
        "half-hours",
        _WARNING,
        "Active hours have only a start or only an end, so they are ignored.",
    )
    HIDDEN_TEXT = ("hidden-text", _WARNING, "The model gets invisible characters that a reader does not see.")
    IGNORED_LINE = (
        "ignored-line",
        _WARNING,
        "Ethos ignores a line. An error in toolset.yaml, where a tool is lost.",
    )
    IGNORED_MODEL = ("ignored-model", _WARNING, "A plain `model` key has no effect in Ethos.")
    IGNORED_PARAMETER = ("ignored-parameter", _WARNING, "Ollama no longer uses this parameter.")
    IGNORED_SANDBOX = (
        "ignored-sandbox",
        _WARNING,
        "Codex does not apply an agent's read-only `sandbox_mode`.",
    )
    IGNORED_VALUE = ("ignored-value", _WARNING, "A value cannot be used, so it is ignored.")
    INLINE_COMMENT = (
        "inline-comment",
        _ERROR,
        "The runtime reads a `#` comment as part of the value. A warning in prose.",
    )
    INVALID_YAML = (
        "invalid-yaml",
        _WARNING,
        "The front matter is not valid YAML. An error if the runtime cannot read it. "
        "Only the editor shows it if the runtime reads it with no loss.",
    )
    JOINED_KEYWORDS = ("joined-keywords", _WARNING, "Keywords with commas between them count as one keyword.")
    KEY_SPELLING = ("key-spelling", _WARNING, "Missy ignores a key because of its case, hyphens or spaces.")
    KEYWORD_COLLISION = (
        "keyword-collision",
        _WARNING,
        "A routing keyword is, or contains, a keyword of another persona.",
    )
    LEADING_BLANK = (
        "leading-blank",
        _ERROR,
        "A blank line above the opening `---` hides the front matter from the runtime.",
    )
    LIST_SYNTAX = ("list-syntax", _ERROR, "A list is written in a way that Ethos does not read.")
    LONG_CLOSER = ("long-closer", _WARNING, "Text after the closing `---` becomes the start of the prompt.")
    LONG_DESCRIPTIONS = (
        "long-descriptions",
        _WARNING,
        "The descriptions of a project's agents and skills together pass 15,000 tokens.",
    )
    LORE_NOT_ENABLED = (
        "lore-not-enabled",
        _WARNING,
        "SillyTavern never sends a lorebook entry that lacks `enabled`.",
    )
    LOST_PREAMBLE = (
        "lost-preamble",
        _WARNING,
        "Ethos drops the text above `# Core` when it rewrites SOUL.md.",
    )
    LOST_QUOTE = (
        "lost-quote",
        _ERROR,
        "Ethos drops a quote at the start or end of a value. A warning in the description.",
    )
    MISSING_DESCRIPTION = (
        "missing-description",
        _ERROR,
        "An agent has no description. A warning for a skill, or if Codex's config.toml can give one.",
    )
    MISSING_KEY = (
        "missing-key",
        _WARNING,
        "A card lacks a required key. An error for a Gemini command's prompt or a remote agent's card.",
    )
    MISSING_LEVEL = ("missing-level", _WARNING, "A level is not set, which Noema takes as 0.")
    MISSING_NAME = (
        "missing-name",
        _ERROR,
        "An agent has no name. A warning for a skill, or if Codex's config.toml can give one.",
    )
    MISSING_REFERENCE = (
        "missing-reference",
        _WARNING,
        "A skill that an agent preloads, or a file that a text links to or imports, does not exist.",
    )
    MISSING_SKILL = ("missing-skill", _WARNING, "A listed skill is not in the workspace's skills folder.")
    MISSPELT_KEY = (
        "misspelt-key",
        _WARNING,
        "A key looks like a typo. An error if the file is rejected or a tool limit is lost.",
    )
    NESTED_KEY = (
        "nested-key",
        _ERROR,
        "Ethos does not load a config.yaml with a key indented under another.",
    )
    NESTED_PROSE = (
        "nested-prose",
        _WARNING,
        "The prose is nested too deeply to be parsed, so its instructions were not fully checked.",
    )
    NO_BASTION_BLOCK = (
        "no-bastion-block",
        _ERROR,
        "The `bastion:` block lacks the privacy tier or the weight, or is missing.",
    )
    NO_FRONT_MATTER = (
        "no-front-matter",
        _ERROR,
        "The runtime needs front matter, and the file has none or lacks the opening `---`.",
    )
    NO_KEYWORDS = ("no-keywords", _WARNING, "A persona has domains but no routing keywords.")
    NO_MODEL = ("no-model", _ERROR, "A Modelfile has no FROM line.")
    NO_NAME = ("no-name", _ERROR, "A character card or a Noema personality has no name.")
    NO_PROVIDER = ("no-provider", _WARNING, "An Ethos model has no effect without a `provider`.")
    NO_SOUL = ("no-soul", _ERROR, "Ethos skips a folder that has neither SOUL.md nor config.yaml.")
    NO_TOOLS = ("no-tools", _WARNING, "An empty list denies a Bastion persona every tool.")
    NOT_AN_EMOJI = ("not-an-emoji", _WARNING, "The emoji in IDENTITY.md is not just an emoji.")
    NOT_LOADED = (
        "not-loaded",
        _ERROR,
        "Gemini CLI skips an agent in a subfolder. A warning for a leading `_`, or a linked SOUL.md.",
    )
    OPEN_FENCE = ("open-fence", _WARNING, "A code fence never closes, or is around the whole prompt.")
    OPEN_QUOTE = (
        "open-quote",
        _WARNING,
        "A comment leaves a Modelfile's quote open. An error if that hides an instruction.",
    )
    OUT_OF_RANGE = ("out-of-range", _WARNING, "A level is outside 0 to 1, and counts as the nearer end.")
    OVER_BUDGET = ("over-budget", _WARNING, "The prompt is longer than the `budget`, if one is set.")
    OVERRIDDEN_RULE = (
        "overridden-rule",
        _WARNING,
        "A rule on a tool never applies, because another one wins.",
    )
    PLACEHOLDER = (
        "placeholder",
        _ERROR,
        "Gemini CLI takes `${name}` in the prompt for an input, so each call fails.",
    )
    PROJECT_SETTINGS = ("project-settings", _ERROR, "The project's `.persona-tui.yaml` cannot be read.")
    REPEATED_INSTRUCTION = (
        "repeated-instruction",
        _WARNING,
        "The same instruction is given twice. Only the editor shows this.",
    )
    REPEATED_LABEL = (
        "repeated-label",
        _WARNING,
        "A label in IDENTITY.md is set more than once, and only the last counts.",
    )
    RULES = ("rules", _WARNING, "The behavior.yaml beside the persona cannot be read.")
    RUNTIME_VERSION = (
        "runtime-version",
        _WARNING,
        "A key limits the agent in one version of its runtime only.",
    )
    SCENARIOS = ("scenarios", _WARNING, "The persona's scenarios file cannot be read.")
    SECRET = (
        "secret",
        _WARNING,
        "The file holds what looks like an API key or a password, or a marker left in its place.",
    )
    SHALLOW_ITEM = (
        "shallow-item",
        _ERROR,
        "A list item in Ethos's `safety` block is not indented under its key.",
    )
    SIMILAR_DESCRIPTION = (
        "similar-description",
        _WARNING,
        "Two agents of one runtime have nearly the same description, so either may be called.",
    )
    SINGLE_QUOTES = (
        "single-quotes",
        _WARNING,
        "Ollama keeps single quotes as part of a value. An error in FROM.",
    )
    STALE_MIRROR = ("stale-mirror", _WARNING, "A card's copy of a field differs from the value that counts.")
    SWALLOWED_TEXT = (
        "swallowed-text",
        _WARNING,
        "YAML reads some of the text as a comment, an anchor or part of another item.",
    )
    SYNTAX = (
        "syntax",
        _ERROR,
        "The file has bad syntax, a YAML key set twice, an unreadable value or a merge conflict.",
    )
    TEMPLATE_MISSING = ("template-missing", _WARNING, "The persona's template is missing or broken.")
    TEMPLATE_UPDATE = (
        "template-update",
        _WARNING,
        "The persona's template has changes that are not applied yet.",
    )
    TOO_LONG = (
        "too-long",
        _WARNING,
        "A Copilot agent's prompt, or a skill's description, is over its documented limit.",
    )
    TOOL_NAME = ("tool-name", _ERROR, "Ethos takes quotes or a comment as part of a tool's name.")
    UNKNOWN_KEY = (
        "unknown-key",
        _WARNING,
        "The runtime has no such key. An error if the file is rejected or a tool limit is lost.",
    )
    UNKNOWN_MACRO = (
        "unknown-macro",
        _WARNING,
        "A card has a placeholder such as `{user}`, which is sent as it is written.",
    )
    UNKNOWN_MODEL = (
        "unknown-model",
        _WARNING,
        "The runtime does not know the model. An error in OpenCode, where each run fails.",
    )
    UNKNOWN_PARAMETER = ("unknown-parameter", _ERROR, "Ollama has no such parameter.")
    UNKNOWN_RUNTIME = (
        "unknown-runtime",
        _WARNING,
        "Nothing shows which runtime the agent is for, so no runtime's rules are checked.",
    )
    UNKNOWN_SCHEMA = ("unknown-schema", _WARNING, "A Noema seed names a schema other than the supported one.")
    UNKNOWN_TOOL = (
        "unknown-tool",
        _WARNING,
        "The runtime has no such tool. An error if the agent then cannot load or start.",
    )
    UNKNOWN_VALUE = ("unknown-value", _WARNING, "A value is not one of the choices that the runtime knows.")
    UNREADABLE = (
        "unreadable",
        _ERROR,
        "A file is missing, too large, unreadable or not a persona, so it was not checked.",
    )
    UNREADABLE_SETTINGS = (
        "unreadable-settings",
        _WARNING,
        "A project's settings file cannot be read, so it is not applied.",
    )
    USER_FILE = (
        "user-file",
        _WARNING,
        "Bastion's USER.md is broken, or its list of personas is out of date.",
    )
    VALUE_BELOW_LABEL = (
        "value-below-label",
        _WARNING,
        "OpenClaw does not read a value on the line below its label.",
    )
    WEIGHTS_DIFFER = ("weights-differ", _WARNING, "The weight that Bastion loads differs from `base_weight`.")
    WRONG_TYPE = (
        "wrong-type",
        _ERROR,
        "A value has the wrong type. A warning if the runtime still loads the file.",
    )


EDITOR_ONLY_RULES = frozenset({LintRule.REPEATED_INSTRUCTION})
"""These help while writing, but are often harmless. So `check` and the library leave them out."""

MISSING_RULES = {"name": LintRule.MISSING_NAME, "description": LintRule.MISSING_DESCRIPTION}
"""The rule for each key that an agent's runtime may require."""
