from persona_tui.edits.dropped import dropped, put_back
from tests.support import ADA, document

BASE = document(ADA)


def test_putting_back_keeps_what_is_new_and_a_reworded_comment_is_not_dropped():
    after = document("# brand new\n" + ADA.replace("owner: platform", "team: x").replace("helper", "helpers"))
    assert dropped(BASE, after) == ["owner:"]
    assert put_back(BASE, after).parsed.extras().keys() >= {"owner:", "team:", "# brand new"}
