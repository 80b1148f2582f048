"""Which persona a file is: through links, after a move, and when only its draft is left."""

import shutil

import pytest

from persona_tui.edits.draft import Draft
from persona_tui.store.history.joining import decline_history, find_earlier_history, join_history
from persona_tui.store.kept_drafts import DraftKeeper
from persona_tui.store.persona_file import PersonaFile
from tests.store.samples import SAMPLES, sample, write
from tests.support import ADA, revisions, texts


def linked(folder, target, name=None):
    folder.mkdir()
    (folder / "SOUL.md").symlink_to(target)
    if name:
        (folder / "IDENTITY.md").write_text(f"- Name: {name}\n")
    return folder


def names(cli, folder):
    return sorted(row["name"] for row in cli("list", "--dir", folder, "--json").json)


def leave_draft(path, text="Unsaved words."):
    file = PersonaFile(path)
    DraftKeeper(file).keep(Draft.of(file.load()).with_value("identity_description", text))


def drafts_for(path):
    file = PersonaFile(path)
    return [kept.draft.values["identity_description"] for kept in DraftKeeper(file).left_behind(file.load())]


def earlier_history(path):
    file = PersonaFile(path)
    with file.history() as history:
        return find_earlier_history(file, history)


@pytest.mark.parametrize("ann_is_link", [True, False])
def test_two_personas_that_share_a_linked_file_stay_two(cli, tmp_path, ann_is_link):
    if ann_is_link:
        target = write(tmp_path, {".common/SOUL.md": "Be kind.\n"})
        ann = linked(tmp_path / "ann", target, "Ann")
    else:
        target = write(tmp_path, {"ann/SOUL.md": "Be kind.\n", "ann/IDENTITY.md": "- Name: Ann\n"})
        ann = target.parent
    bob = linked(tmp_path / "bob", target, "Bob")
    cli("edit", ann, "--name", "Anne")
    cli("edit", bob, "--name", "Bobby")
    leave_draft(ann)
    assert cli("restore", bob, "--to", "1").code == 0
    assert names(cli, tmp_path) == ["Anne", "Bob"] and drafts_for(bob) == []
    assert not any("Ann" in text for text in texts(bob)) and not any("Bob" in text for text in texts(ann))
    cli("edit", bob, "--identity", "Be brief.")
    assert (bob / "SOUL.md").is_symlink() and "Be brief." in texts(ann)[-1]


def test_a_link_without_companions_of_its_own_is_the_same_persona(cli, tmp_path):
    target = write(tmp_path, {"dotfiles/SOUL.md": "Be kind.\n"})
    link = linked(tmp_path / "workspace", target)
    cli("edit", link, "--identity", "Be brief.")
    assert texts(link) == texts(target) == ["Be kind.\n", "Be brief.\n"] and len(names(cli, tmp_path)) == 1


def test_a_link_keeps_its_history_as_it_gains_and_loses_a_companion(cli, tmp_path):
    link = linked(tmp_path / "bob", write(tmp_path, {"dotfiles/SOUL.md": "Be kind.\n"}))
    cli("edit", link, "--name", "Bob")
    (link / "IDENTITY.md").write_text("- Name: Bobby\n")
    cli("restore", link, "--to", "1")
    assert [revision.action for revision in revisions(link)] == ["found", "save", "outside", "restore"]


@pytest.mark.parametrize("kind", [kind for kind in SAMPLES if kind != "picture"])
def test_a_file_that_was_moved_and_changed_is_offered_its_draft_and_history(cli, tmp_path, kind):
    old = sample(tmp_path / "old", kind)
    cli(
        "edit",
        old,
        "--identity",
        "Keeps the lighthouse lit, all night and in any weather.",
        "--note",
        "Before",
    )
    leave_draft(old)
    (tmp_path / "old").rename(tmp_path / "new")
    new = tmp_path / "new" / old.relative_to(tmp_path / "old")
    new.write_text(new.read_text().replace("any weather", "any wind or weather"))
    assert drafts_for(new) == ["Unsaved words."]
    assert f"This looks like {old}" in cli("history", new).err
    cli("edit", new, "--identity", "Keeps the lighthouse lit, all night and in any storm.", "--note", "After")
    file = PersonaFile(new)
    file.name_revision(revisions(new)[-1].number, "stormy")
    with file.history() as history:
        join_history(file, history, find_earlier_history(file, history).path)
    assert [revision.action for revision in revisions(new)] == ["found", "save", "outside", "save"]
    assert [revision.note for revision in revisions(new)][1::2] == ["Before", "After"]
    assert earlier_history(new) is None and "[stormy] After" in cli("history", new).out


def test_a_declined_history_is_not_offered_again_and_stays_under_its_old_path(cli, persona, tmp_path):
    cli("edit", persona, "--add", "tone=dry")
    new = write(tmp_path, {"new/persona.yaml": persona.read_text() + "# More\n"})
    assert earlier_history(new) is None  # A copy.
    shutil.rmtree(persona.parent)
    file = PersonaFile(new)
    with file.history() as history:
        decline_history(file, history, find_earlier_history(file, history).path)
    assert earlier_history(new) is None and len(cli("history", persona, "--json").json) == 2


def test_another_persona_is_offered_nothing(cli, persona, tmp_path):
    cli("edit", persona, "--add", "tone=dry")
    leave_draft(persona)
    persona.unlink()
    text = ADA.replace("Ada", "Bob").replace("keeps servers healthy", "writes the release notes each week")
    other = write(tmp_path, {"bob.yaml": text.replace("curious", "exact").replace("credentials", "plans")})
    assert earlier_history(other) is None and drafts_for(other) == []


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_draft_whose_file_is_gone_is_listed_and_opens(cli, tmp_path, kind):
    leave_draft(path := sample(tmp_path / "gone", kind))
    shutil.rmtree(tmp_path / "gone")
    (row,) = cli("list", "--json").json
    assert (row["path"], row["format"]) == (str(path), SAMPLES[kind][0]) and "draft" in row["error"]
    assert drafts_for(path) == ["Unsaved words."]
