"""A draft that an earlier release kept under another guess at the encoding loses nothing."""

import pytest

from persona_tui.edits.draft import Draft
from persona_tui.store.kept_drafts import DraftKeeper
from persona_tui.store.reader import PersonaReader
from tests.store.samples import write

pytestmark = pytest.mark.filterwarnings("ignore::persona_tui.syntax.decoding.GuessedEncodingWarning")

SAVED = "name: Ада\nidentity_description: Ты добрый помощник.\n"
EDITED = SAVED.replace("добрый", "строгий")


@pytest.fixture
def path(tmp_path):
    path = write(tmp_path, {"persona.yaml": SAVED.encode("cp1251")})
    file = PersonaReader(path)
    draft = Draft.of(file.load().read_as("cp1251"))
    DraftKeeper(file).keep(draft.with_value("identity_description", "Ты строгий помощник."))
    return path


def recovered_bytes(path):
    file = PersonaReader(path)
    (kept,) = DraftKeeper(file).left_behind(file.load())
    assert kept.draft.conflicts_with(file.load()) == []
    assert not kept.draft.is_changed("name")
    return kept.draft.onto(file.load(), lambda _: "theirs").document.data


def test_it_saves_the_bytes_that_were_typed(path):
    assert recovered_bytes(path) == EDITED.encode("cp1251")


def test_it_follows_a_file_that_has_been_converted(path):
    path.write_bytes(SAVED.encode())
    assert recovered_bytes(path) == EDITED.encode()
