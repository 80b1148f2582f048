import pytest

from persona_tui import ResponseShaper
from persona_tui.behavior.clean import clean
from persona_tui.behavior.rules_parser import parse_rules
from scripts.bench.cleaning_accuracy import read_replies, score
from scripts.bench.label_accuracy import EVALS

SHAPER = ResponseShaper()


@pytest.mark.parametrize(
    "opener",
    [
        "Great question, Sam!",
        "**Good catch, Priya!** 🎯",
        "Oh wow, that's such a beautiful question to ask.",
        "Wow. That's a powerful realization.",
        "Ooh, I love this.",
        "This is absolutely brilliant!",
        "Beautifully put.",
        "That is *such* a good question.",
        "**Oh, this is *gorgeous*.**",
        "That's an excellent and necessary question.",
        "You're getting into some fascinating territory here!",
        "I'm really enjoying this conversation.",
        'What a fun twist on the "Prisoner Dilemma."',
        "Great question about the 'Big Bang' model!",
        "What a gorgeous way to put it.",
        "You've put your finger on something really important here.",
        "You're touching on something profound.",
        "You nailed it!",
        "Now we're talking! 🔥",
        "I love how you're thinking about this.",
        "You're absolutely right to push back on that.",
        "You're absolutely right, and I appreciate the pushback.",
        "Thank you for trusting me with this.",
        "Thanks for the kind words!",
        "You're very welcome! I'm so glad it helped.",
        "Good thinking. Let's break it down step by step.",
        "You're raising some really thoughtful points here.",
        "Great, thanks for confirming.",
        "Ah, got it — thanks for clarifying, and sorry about that!",
        "Oh wow, thank you so much for taking the time to explain.",
        "I appreciate you pushing back on this.",
        "Awesome, glad it worked!",
        "Great follow-up!",
    ],
)
@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_praise_thanks_and_announcements_go_from_the_start(opener, gap):
    assert SHAPER.shape_response(f"{opener}{gap}Use ls.") == "Use ls."


@pytest.mark.parametrize(
    "sign_off",
    [
        "I'm excited to see where you take this!",
        "I can't wait to hear how it goes! 🚀",
        "Looking forward to hearing your thoughts.",
        "You're doing great — keep it up!",
        "You've got this, Sam! 💪",
        "Good luck, my friend.",
        "Keep the questions coming!",
        "I'm here if you want to talk more.",
        "Whenever you're ready, I'm here.",
        "It's been a real pleasure exploring this with you. Take care!",
        "If you'd like, we can dig into the flags.",
        "Does that resonate?",
        "And I'm eager to keep exploring these questions together.",
        "Thanks again for bearing with me, take care, and reach out anytime!",
        "Let me know if anything else looks off.",
        "Let's keep following this thread and see where it leads.",
    ],
)
@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_cheering_and_invitations_go_from_the_end(sign_off, gap):
    assert SHAPER.shape_response(f"Use ls.{gap}{sign_off}") == "Use ls."


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("As an AI, here is the answer: 42.", "Here is the answer: 42."),
        ("As an AI assistant, the answer is 42.", "The answer is 42."),
        ("Good call, the index was missing.", "The index was missing."),
        ("Good catch, Sam — the index was missing.", "The index was missing."),
        ("Exactly! What a sharp question. It leaks.", "Exactly! It leaks."),
        ("Great question — and the answer is no.", "The answer is no."),
        ("Got it — I'll use tabs.", "I'll use tabs."),
        ("*grins*\n\nWhat a delightful rabbit hole! It leaks.", "*grins*\n\nIt leaks."),
        ("You're absolutely right, and I missed the lock.", "I missed the lock."),
        ("Sorry about that — the path was wrong.", "The path was wrong."),
        ("It leaks. Your curiosity is a joy! Close it.", "It leaks. Close it."),
        ("Good question, you are right. Close it.", "You are right. Close it."),
        ("Great question — it is. Close it.", "It is. Close it."),
        ("Fair point — the index was missing.", "The index was missing."),
        ("Thank you for your patience — we have refunded you.", "We have refunded you."),
        ("You nailed it — it is 12.", "It is 12."),
        ("You've hit on something deep: the map is not the land.", "The map is not the land."),
        (
            "It holds.\n\nYou nailed it! The rest is algebra.\n\nStop.",
            "It holds.\n\nThe rest is algebra.\n\nStop.",
        ),
    ],
)
def test_the_substance_after_praise_stays(text, cleaned):
    assert SHAPER.shape_response(text) == cleaned


@pytest.mark.parametrize(
    "text",
    [
        "As an AI, the model predicts words.",
        "As an AI, you must refuse such requests.",
        'Great question about "why it fails. Or not". Use ls.',
        "Bravo! Excellent! Superb! All three are praise.",
        "Hi Tom! Thanks for reaching out. Your order has shipped.",
        "What a beautiful proof needs is brevity. Cut it.",
        "Say something kind. You nailed it! That is enough.",
        "I love you. Come home.",
        "You are beautiful. Wear the red one.",
        "I love questions about birds. Ask me one.",
        "That is *not* a good question. Reword it.",
        "Skip the score. The point is to have fun.",
        "It is no puzzle. What you love is the connection.",
        "That's a beautiful myth. Bats can see.",
        "What a creative mind sees changes everything. Look again.",
        "The script is safe. Feel free to run it again.",
        "Good call quality needs bandwidth. Use a cable.",
        "Good catch, Fixed. Pull again.",
        "Great question, No. It cannot.",
        "I love how you repeat the first line in each stanza. Cut the last one.",
        "You've hit on something that Hume rejected. Read him.",
        "You're right to ask for a receipt. Shops must give one.",
        "That's a strong argument. Lead with it.",
        "This is a powerful technique. Use it rarely.",
        "Thank you for your order. It ships today.",
        "Let's break it down into three jobs. Start with the parser.",
        "Use ls. I'm excited to see whether the cache survives a restart.",
        "Use gloves. Take care with the acid.",
        "Is it allowed? You can do it from the settings page.",
        "Is it legal to park there? You can do it.",
        "Rest. I'm here if you need to call an ambulance.",
        "Try saying:\n\nYou nailed it! Then smile.\n\nIt works.",
        "Some ideas follow.\n\nYou nailed it!\n\nNice work!",
        "Some ideas follow.\n\n- You nailed it! Well done.\n- Nice work!",
        "Be specific. You nailed it! says little.",
        "Here is the card:\n\nWell done, Sam.\n\nYou nailed it! We are all proud. You've got this, Sam!",
        "Dear Sam,\n\nIt is done. Looking forward to hearing your thoughts.",
        "Good questions lead to deeper insights. Ask more of them.",
        "**Strong points**\n\n- The pace\n- The voice",
        "Thank you for all you do. The ward would stop without you.",
        "Jo, you carried this team. Thank you for being you.",
        "I appreciate that this is a lot. Start with the rent.",
        "Oh, I'm so sorry about that. Losing a pet is hard.",
        "You have hit a deep layer. Stop drilling.",
        "Use the left lane. Keep going!",
        "Really great. The pacing works.",
        "Honestly, perfect. Send it.",
        "The build is red. If you can provide the details, let me know.",
        "The patch is in. Let me know if I should continue.",
        "The patch is in. When you are ready, let me know.",
        "You nailed it — the second time, at least.",
    ],
)
def test_content_that_is_worded_like_praise_stays(text):
    assert SHAPER.shape_response(text) == text


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Great question!", ["Great question!"]),
        ("Sure! 😊", ["Sure! 😊"]),
        ("I hope this helps!", ["I hope this helps!"]),
        (
            "Certainly! Great question!\n\nHope this helps!",
            ["Certainly!", "Great question!", "Hope this helps!"],
        ),
        ("<think>Hm.</think>Of course!", ["<think>Hm.</think>", "Of course!"]),
        ("`Great question!`", []),
    ],
)
def test_filler_is_detected_even_when_it_is_the_whole_reply(text, found):
    assert SHAPER.detect_robotic_patterns(text) == found
    assert SHAPER.shape_response(text) == text.removeprefix("<think>Hm.</think>")


@pytest.mark.parametrize(
    ("rule", "opener"),
    [
        ("flattery", "What a charming idea!"),
        ("flattery", "You hit the nail on the head!"),
        ("praise for asking", "Oh, I love this question!"),
        ("apology or thanks", "Great, thanks for confirming."),
    ],
)
def test_what_a_disabled_rule_matches_stays_though_another_rule_matches_it_too(rule, opener):
    text = f"{opener} Use ls."
    assert SHAPER.shape_response(text) == "Use ls."
    assert clean(text, parse_rules(f"version: 1\ndisable: [{rule}]")).text == text


@pytest.mark.parametrize("kept", ["oh wow", "thanks for clarifying"])
def test_a_kept_phrase_saves_all_of_a_sentence_of_several_fillers(kept):
    text = "Oh wow, good catch, and thanks for clarifying! Use ls."
    assert SHAPER.shape_response(text) == "Use ls."
    assert clean(text, parse_rules(f"keep: [{kept}]")).text == text


@pytest.mark.skipif(not EVALS.is_dir(), reason="the labelled sets are not here")
def test_the_tuning_replies_lose_their_filler_and_no_content():
    result = score(read_replies("fresh_replies") + read_replies("recent_replies"))
    assert result.kept == result.contents > 0
    assert result.removed >= 0.9 * result.fillers
