"""What `prompt`, `chat` and `test` send for each format, with and without shaping."""

import json

import pytest

from tests.chat.stand_in import StandIn, fails, says
from tests.store.samples import SAMPLES, sample, write

MODELFILE = """\
FROM m
PARAMETER temperature 0.1
PARAMETER top_k 5
PARAMETER num_ctx 8192
PARAMETER stop END
SYSTEM Give every detail.
MESSAGE system Be kind.
MESSAGE user Hi
MESSAGE assistant Hello
"""
RULES = "".join(f"- Rule {number:03}: answer with great care.\n" for number in range(700))


@pytest.fixture
def chat(cli):
    def run(path, *options, answers=(), command=("chat", "--message", "ugh, it is down")):
        with StandIn(*answers) as server:
            result = cli(*command, path, "--url", server.url, "--model", "small", *options)
        return result, server.requests[-1].json

    return run


def test_a_modelfile_is_sent_with_its_turns_and_parameters_and_nothing_of_ours(chat, tmp_path):
    _, sent = chat(write(tmp_path, {"Modelfile": MODELFILE}))
    assert [tuple(one.values()) for one in sent.pop("messages")] == [
        ("system", "Give every detail.\n\nBe kind."),
        ("user", "Hi"),
        ("assistant", "Hello"),
        ("user", "ugh, it is down"),
    ]
    parameters = {name: value for name, value in sent.items() if not name.startswith(("model", "stream"))}
    assert parameters == {"temperature": 0.1, "top_k": 5, "stop": ["END"]}


@pytest.mark.parametrize("kind", SAMPLES)
def test_prompt_shows_what_chat_sends_and_only_missy_is_shaped_by_default(chat, cli, tmp_path, kind):
    path = sample(tmp_path, kind)
    shown = cli("prompt", path, "--message", "ugh, it is down", "--json").json
    _, sent = chat(path)
    assert sent["messages"] == [*shown["messages"], {"role": "user", "content": "ugh, it is down"}]
    assert sent.get("temperature") == shown["parameters"].get("temperature")
    for options, is_shaped in (((), kind == "missy"), (["--shape"], True), (["--no-shape"], False)):
        sent = chat(path, *options)[1]
        shown = cli("prompt", path, "--message", "ugh, it is down", "--json", *options).json
        assert sent["messages"][:-1] == shown["messages"]
        assert ("Response guidelines" in json.dumps(sent)) == is_shaped
        assert ("Response guidelines" in shown["prompt"]) == is_shaped
        assert (sent.get("temperature") == 0.7) == is_shaped or kind == "modelfile"


def test_chat_cleans_the_reply_only_with_shaping(chat, tmp_path):
    path, reply = sample(tmp_path, "agent"), "Great question! Use ls."
    assert chat(path, answers=[reply])[0].out == f"{reply}\n"
    assert chat(path, "--json", answers=[reply])[0].json["text"] == reply
    assert chat(path, "--shape", answers=[reply])[0].out == "Use ls.\n"
    assert chat(sample(tmp_path, "missy"), "--no-shape", answers=[reply])[0].out == f"{reply}\n"


@pytest.mark.parametrize("kind", SAMPLES)
def test_without_shaping_a_base_prompt_is_all_that_is_added(cli, tmp_path, kind):
    path, base = sample(tmp_path, kind), write(tmp_path, {"base.txt": "Our base."})
    shown = cli("prompt", path, "--base", base, "--message", "ugh, it is down", "--no-shape", "--json").json
    assert shown["prompt"] + "\n" == "Our base.\n\n" + cli("prompt", path).out
    assert shown["messages"][0]["content"].startswith("Our base.") and "guidelines" not in str(shown)


def test_checks_see_guidelines_and_cleaning_only_with_shaping(chat, tmp_path):
    expect = "  messages: [hi]\n"
    expect += "  expect: {reply_lacks: [Great question], prompt_contains: [Response guidelines]}\n"
    scenarios = f"- name: model\n{expect}- name: written\n  reply: Great question! Use ls.\n{expect}"
    path, file = sample(tmp_path, "agent"), write(tmp_path, {"cases.yaml": scenarios})
    for options, statuses in (((), ["failed"] * 4), (["--shape"], ["passed"] * 4)):
        result, _ = chat(
            path,
            "--scenarios",
            file,
            "--json",
            *options,
            answers=["Great question! Use ls."],
            command=["test"],
        )
        model, written = json.loads(result.out)
        assert [check["status"] for check in model["checks"] + written["checks"]] == statuses


@pytest.mark.parametrize(
    ("tokens", "is_cut"), [(2000, True), (4096, True), (5500, False), (7000, False), (0, False)]
)
def test_a_low_token_count_warns_that_the_prompt_was_cut(chat, tmp_path, tokens, is_cut):
    result, _ = chat(write(tmp_path, {"a.txt": RULES}), "--json", answers=[says("Hi.", prompt_tokens=tokens)])
    assert ("cut the prompt" in result.err) == bool(result.json["warnings"]) == is_cut


def test_a_server_that_rejects_a_parameter_is_asked_without_it(chat, tmp_path):
    answers = [fails(400, "Unrecognized request argument supplied: top_k"), "Hi."]
    result, sent = chat(write(tmp_path, {"Modelfile": MODELFILE}), answers=answers)
    assert (
        (result.out, sent["temperature"]) == ("Hi.\n", 0.1) and "top_k" not in sent and "top_k" in result.err
    )


def test_a_reply_that_reaches_the_personas_own_limit_is_no_failure(chat, tmp_path):
    path = write(tmp_path, {"Modelfile": "FROM m\nPARAMETER num_predict 2\n"})
    result, sent = chat(path, answers=[says("One two", then="length")])
    assert (result.code, sent["max_tokens"]) == (0, 2) and "own limit" in result.err


def test_a_workspace_is_sent_whole_but_for_its_private_files(cli, tmp_path):
    files = {
        "SOUL.md": "---\nx: 1\n---\nKind.\n",
        "IDENTITY.md": "# Me\nRole: cook\n",
        "AGENTS.md": "Plan.\n",
    }
    path = write(tmp_path / "a", files | {"USER.md": "SECRET", "MEMORY.md": "SECRET"})
    assert cli("prompt", path).out == (
        "# Project Context\n\n## AGENTS.md\n\nPlan.\n\n"
        "## SOUL.md\n\n---\nx: 1\n---\nKind.\n\n## IDENTITY.md\n\n# Me\nRole: cook\n"
    )
    assert cli("prompt", write(tmp_path / ".hermes", files)).out == files["SOUL.md"]
    for target in (path.with_name("USER.md"), write(tmp_path, {"elsewhere.md": "SECRET"})):
        path.with_name("AGENTS.md").unlink()
        path.with_name("AGENTS.md").symlink_to(target)
        assert "SECRET" not in cli("prompt", path).out


@pytest.mark.parametrize("text", [RULES, RULES.replace("\n", "\r\n"), RULES.replace("great", "🦀🦀")])
def test_openclaw_cuts_the_middle_of_a_long_file(cli, tmp_path, text):
    path = write(tmp_path, {"SOUL.md": text})
    result = cli("prompt", path)
    assert "Rule 000" in result.out and "Rule 699" in result.out and "Rule 480" not in result.out
    assert "cuts its middle" in result.err
    sent = result.out.rstrip().replace("\n", "\r\n" if "\r" in text else "\n")
    assert 19_990 < len(sent.encode("utf-16-le")) // 2 <= 20_006  # The marker's own line ends are never CRLF.
    [line] = [one["line"] for one in cli("check", path, "--json").json if one["rule"] == "cut-text"]
    assert f"Rule {line - 2:03}" in result.out and f"Rule {line:03}" not in result.out
