import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from persona_tui import BehaviorLayer, IntentInterpreter, PersonaConfig, ResponseShaper


def test_a_turn_from_message_to_cleaned_reply():
    persona = PersonaConfig(name="Missy")
    layer, interpreter = BehaviorLayer(persona), IntentInterpreter()
    message = "hey, quick q — how do i restart nginx?"
    context = {
        "user_tone": layer.analyze_user_tone([{"role": "user", "content": message}]),
        "intent": interpreter.classify_intent(message),
        "urgency": interpreter.extract_urgency(message),
    }
    assert context == {"user_tone": "casual", "intent": "greeting", "urgency": "low"}
    reply = "As an AI language model, I can help you restart nginx by..."
    assert ResponseShaper().shape_response(reply, persona, context) == "I can help you restart nginx by..."


def test_detection_reports_what_cleaning_removes_apart_from_blank_lines():
    reply = "Certainly! Use `Of course, x`.\n\n\n\nDone. I hope this helps!"
    assert ResponseShaper().detect_robotic_patterns(reply) == ["Certainly!", "I hope this helps!"]
    assert ResponseShaper().detect_robotic_patterns("Absolutely!") == ["Absolutely!"]


def test_both_classes_take_an_authors_rules(tmp_path):
    (tmp_path / "behavior.yaml").write_text("signals: {urgency: {high: [kraken]}}\nstrip: [Arr]")
    assert IntentInterpreter(rules=tmp_path).extract_urgency("a kraken") == "high"
    assert ResponseShaper(rules=str(tmp_path / "behavior.yaml")).shape_response("Arr! Go.") == "Go."


def test_threads_can_share_rules_that_are_not_yet_compiled(tmp_path):
    (tmp_path / "behavior.yaml").write_text("version: 1")
    interpreter = IntentInterpreter(rules=tmp_path)
    with ThreadPoolExecutor(8) as pool:
        labels = list(pool.map(interpreter.classify_intent, ["Close the window", "see you later"] * 50))
    assert labels == ["command", "farewell"] * 50


def test_labelling_does_not_import_the_markdown_parser():
    script = (
        "import sys, persona_tui; persona_tui.IntentInterpreter().classify_intent('hi');"
        "sys.exit('markdown_it' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_the_public_surface():
    def public(instance):
        return [name for name in dir(instance) if not name.startswith("_")]

    assert public(IntentInterpreter()) == ["classify_intent", "extract_urgency"]
    assert public(ResponseShaper()) == ["detect_robotic_patterns", "shape_response"]
