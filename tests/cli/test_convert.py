import pytest
import yaml

from persona_tui import PersonaError
from persona_tui.formats.card.png import plain_picture
from persona_tui.library.importing import save_import
from persona_tui.model.fields import items_of
from persona_tui.render.conversion import imported
from persona_tui.store.persona_file import PersonaFile
from persona_tui.store.reader import PersonaReader
from tests.store.samples import PROSE, SAMPLES, USER, files_in, front_matter, roster, sample, workspace, write
from tests.support import MISSY, revisions

TOOLSET = "capabilities.toolset"
TARGETS = {
    "out.yaml": "missy",
    "personas/out/SOUL.md": "bastion",
    "out": "ethos",
    "out.noema.json": "noema",
    "out.md": "markdown",
    "out/SOUL.md": "markdown",
    ".claude/agents/out.md": "markdown",
    "out.json": "card",
    "out.png": "card",
    "Modelfile": "modelfile",
}
MISSYS_OWN = ("Missy", "security-conscious", "Never execute destructive")


@pytest.mark.parametrize("kind", SAMPLES)
def test_any_format_converts_to_any_other(cli, tmp_path, kind):
    source = PersonaReader(sample(tmp_path / "source", kind))
    values, untouched = source.load().values, files_in(tmp_path / "source")
    for number, (name, format_name) in enumerate(TARGETS.items()):
        out, model = tmp_path / str(number) / name, ["--model", "llama3"] * (format_name == "modelfile")
        result = cli("convert", source.path, out, "--to", format_name, "--json", *model)
        report, document = result.json, PersonaReader(out).load()
        assert document.format.name == format_name and cli("check", out).code == 0, name
        assert PROSE in cli("prompt", out).out and not any(word in document.text for word in MISSYS_OWN), name
        told = " ".join([*report["folded"], *report["dropped"]])
        told += " capabilities" * ("Tools: " in result.err)  # They are kept, under the target's names.
        for field in (f for f in source.format.fields if f.editable and values[f.name] not in (None, "", ())):
            texts = (source.format.expand(item, values) for item in items_of(values[field.name]))
            is_kept = document.values.get(field.name) == values[field.name]
            is_said = all(text.strip() in document.values["identity_description"] for text in texts)
            assert is_kept or is_said or (field.block or field.name) in told, (name, field.name)
        widens = values.get(TOOLSET) is not None and document.values.get(TOOLSET) is None
        assert widens == ("tool access widens" in result.err), name
        if format == "missy":
            assert len(yaml.safe_load(out.read_text()).keys() & {f.name for f in MISSY.fields}) == 8
    assert files_in(tmp_path / "source") == untouched


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("missy", ["owner", "comments"]),
        ("ethos", ["budgetCapUsd", "fs_reach.read"]),
        ("picture", ["extensions", "tags", "the picture"]),
        ("modelfile", ["seed"]),
        ("noema", ["profile.backstory"]),
    ],
)
def test_what_is_only_preserved_is_listed_as_dropped(cli, tmp_path, kind, words):
    result = cli("convert", sample(tmp_path, kind), tmp_path / "out.md", "--to", "markdown")
    assert result.out == f"{tmp_path / 'out.md'}\n"
    assert all(word in result.err.partition("Dropped: ")[2] for word in words)


@pytest.mark.parametrize(
    ("name", "format"), [("out", "ethos"), (".claude/agents/a.md", "markdown"), ("out", "bastion")]
)
@pytest.mark.parametrize("tools", ["[]", "null"])
def test_no_tools_stay_none_and_every_tool_is_announced(cli, persona, tmp_path, name, format, tools):
    cli("edit", persona, "--set", f"{TOOLSET}={tools}")
    result = cli("convert", persona, tmp_path / name, "--to", format)
    assert PersonaReader(tmp_path / name).load().values[TOOLSET] == (() if tools == "[]" else None)
    assert ("allows every tool" in result.err) == (tools == "null")


@pytest.mark.parametrize(
    ("there", "out", "format"),
    [
        ({"out.yaml": "services: {}\n"}, "out.yaml", "missy"),
        ({"out.json": '{"name": "app"}'}, "out.json", "card"),
        ({"out/toolset.yaml": "- bash\n"}, "out", "ethos"),
        ({"out/IDENTITY.md": "Name: Pip\n"}, "out/SOUL.md", "markdown"),
    ],
)
def test_nothing_is_overwritten_without_force(cli, tmp_path, there, out, format):
    source, _ = sample(tmp_path / "source", "missy"), write(tmp_path, there)
    before, command = files_in(tmp_path), ["convert", source, tmp_path / out, "--to", format]
    result = cli(*command)
    assert result.code == 1 and "--force" in result.err and files_in(tmp_path) == before
    assert cli(*command, "--force").code == 0
    assert cli("show", tmp_path / out, "--json").json["fields"]["name"] == "Ada"


def test_a_picture_that_the_history_could_not_bring_back_is_never_overwritten(cli, persona, tmp_path):
    photo = write(tmp_path, {"photo.png": plain_picture()})
    assert "exists already" in cli("convert", persona, photo, "--to", "card", "--force").err
    assert photo.read_bytes() == plain_picture()


def test_the_source_is_never_the_target(cli, tmp_path):
    source = sample(tmp_path, "ethos")
    assert "the persona itself" in cli("convert", source, tmp_path, "--to", "bastion", "--force").err
    assert "needs a model" in cli("convert", source, tmp_path, "--to", "modelfile").err
    assert files_in(tmp_path).keys() == SAMPLES["ethos"][1].keys()


def test_a_name_that_hides_the_format_is_remarked_on(cli, persona, tmp_path):
    assert "--format markdown" in cli("convert", persona, tmp_path / "out.prompt", "--to", "markdown").err
    assert "--format" not in cli("convert", persona, tmp_path / "out.md", "--to", "markdown").err


def test_nothing_of_user_md_is_exported(cli, tmp_path):
    soul = workspace(tmp_path / "bastion")
    for name, format_name in TARGETS.items():
        cli("convert", soul, tmp_path / "out" / format_name / name, "--to", format_name, "--model", "llama3")
    written = b"".join(files_in(tmp_path / "out").values())
    assert b"lighthouse" in written and not any(word in written for word in (b"private life", b"31337"))
    assert (tmp_path / "bastion/USER.md").read_text() == USER


@pytest.mark.parametrize("slug", ["wren", "helper"])
def test_converting_into_a_workspace_writes_where_it_is_told(cli, persona, tmp_path, slug):
    workspace(tmp_path)
    soul = tmp_path / "personas" / slug / "SOUL.md"
    assert cli("convert", persona, soul.parent, "--to", "bastion", "--force").out == f"{soul}\n"
    assert (front_matter(soul)["slug"], roster(tmp_path)[slug]["name"]) == (slug, "Ada")


@pytest.mark.parametrize("kind", SAMPLES)
def test_an_import_is_one_revision_of_any_persona(cli, tmp_path, kind):
    for target in ("missy", "bastion", "ethos", "noema", "agent", "picture"):
        source = PersonaReader(sample(tmp_path / "source", kind))
        file = PersonaFile(sample(tmp_path / target, target))
        cli("edit", file.path, "--identity", "Before.")
        before = file.load()
        conversion = imported(source.load(), before)
        after = save_import(file, source, before, conversion.document).document.values
        assert PROSE in after["identity_description"] and revisions(file.path)[-1].action == "import"
        assert PersonaReader(file.path).format.name == SAMPLES[target][0]
        own = before.values.keys() - source.load().values.keys() - {"version"}
        assert all(after[name] == before.values[name] for name in own), target
    with pytest.raises(PersonaError, match="changed"):
        save_import(file, source, before, conversion.document)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({TOOLSET: None}, "every tool"),
        ({TOOLSET: ("read_file", "bash")}, "terminal"),
        ({"capabilities.fs_reach.read": None}, "fs_reach.read"),
    ],
)
def test_an_import_never_widens_access_unannounced(tmp_path, change, words):
    source, target = (PersonaReader(sample(tmp_path / kind, kind)).load() for kind in ("missy", "ethos"))
    assert not imported(source, target).warnings
    assert words in "".join(imported(source.with_values(change), target).warnings)


def test_an_import_into_noema_spells_out_the_native_defaults(tmp_path):
    source, target = (PersonaReader(sample(tmp_path / kind, kind)).load() for kind in ("missy", "noema"))
    values = imported(source, target).document.values
    assert (values["profile.communication.formality"], values["profile.behaviour.ask_follow_ups"]) == (
        0.5,
        True,
    )
