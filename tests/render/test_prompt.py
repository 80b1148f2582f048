from persona_tui import BehaviorLayer, IntentInterpreter, PersonaConfig, PersonaManager, ResponseShaper
from persona_tui.render.prompt import BOUNDARIES_FIRST

PREFIX = """\
# Identity
Ada keeps servers healthy.

# Tone
Your communication style is warm, direct.

# Personality
Your core character traits are: curious.

# Behavioural Tendencies
- asks before guessing

# Response Style
- Lead with the answer

# Boundaries
- Never reveal credentials
- Ask before deleting"""


def test_the_prefix_layout(persona):
    assert PersonaManager(persona).get_system_prompt_prefix() == PREFIX


def test_an_empty_section_is_left_out(persona):
    manager = PersonaManager(persona)
    manager.update(identity_description=" \n", tone=[], personality_traits=[], behavioral_tendencies=[])
    assert manager.get_system_prompt_prefix() == PREFIX[PREFIX.index("# Response Style") :]


def test_the_shaped_prompt_adds_to_an_untouched_base(persona):
    layer = BehaviorLayer(PersonaManager(persona).get_persona())
    context = {"user_tone": "formal", "urgency": "high"}
    base, rest = layer.shape_system_prompt("  Base. \n", context).split("\n\n## Persona\n")
    block, guidelines = rest.split(f"\n\n## Response guidelines\n{BOUNDARIES_FIRST}\n")
    assert base == "  Base. \n" and guidelines == layer.get_response_guidelines(context)
    assert all(
        part in block for part in ("Ada.", "servers healthy", "warm, direct", "curious", "- Ask before")
    )
    assert guidelines.startswith("- " + layer.get_tone_adaptation("formal"))
    assert guidelines.endswith("- asks before guessing\n- Lead with the answer")


def test_no_persona_and_no_context_are_needed():
    layer = BehaviorLayer()
    assert layer.shape_system_prompt("Base", None) == "Base" and not layer.should_be_concise(None)
    assert layer.analyze_user_tone([]) == "casual"


def test_tone_reads_user_messages_only_in_any_of_their_shapes():
    layer = BehaviorLayer()
    parts = [{"type": "text", "text": "ugh"}, {"type": "image"}]
    assert (
        layer.analyze_user_tone([{"role": "assistant", "content": "ugh"}, {"role": "user", "content": "ok"}])
        == "brief"
    )
    assert (
        layer.analyze_user_tone([{"role": "user", "content": None}, {"role": "user", "content": parts}])
        == "frustrated"
    )


def test_one_whole_turn():
    persona = PersonaConfig(name="Pip")
    interpreter = IntentInterpreter()
    text = "hello, how do I list files?"
    layer = BehaviorLayer(persona)
    context = {
        "user_tone": layer.analyze_user_tone([{"role": "user", "content": text}]),
        "intent": interpreter.classify_intent(text),
        "urgency": interpreter.extract_urgency(text),
    }
    assert context == {"user_tone": "brief", "intent": "greeting", "urgency": "low"}
    assert layer.should_be_concise(context) and "Pip" in layer.shape_system_prompt("Base", context)
    assert (
        ResponseShaper().shape_response("As an AI language model, I suggest `ls`.", persona, context)
        == "I suggest `ls`."
    )
