from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from persona_tui.prose.quick_ruler import QuickRuler

STARTS = ["", "", " ", "  ", "    ", "\t", "> ", "- ", "* ", "+ ", "1. ", "2) "]
RESTS = ["", "text", "\xa0", "# a", "---", "-", "===", "___", "```", "~~~", "<div>", "[a]: b", "a|b", "-|-"]
LINES = st.tuples(*map(st.sampled_from, (STARTS, STARTS, RESTS, ["\n", "\n", "\r\n", "\r"]))).map("".join)

USUAL = MarkdownIt("commonmark").enable("table")
QUICK = MarkdownIt("commonmark").enable("table")
QUICK.block.ruler = QuickRuler(QUICK.block.ruler)


@given(st.lists(LINES, max_size=12).map("".join))
def test_it_gives_the_same_tokens_as_the_usual_ruler(text):
    assert QUICK.parse(text) == USUAL.parse(text)
