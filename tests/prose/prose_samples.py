"""Random prose in every layout that the instruction model knows, which can be written at any width."""

import textwrap

from hypothesis import strategies as st

WORDS = [
    "push",
    "main",
    "files",
    "the",
    "secret",
    "a",
    "review",
    "`git`",
    "**only**",
    "user's",
    "tests",
    "e.g. x",
]
OPENERS = ["Never", "Always", "I don't", "You must", "Prefer", "Ask before", "Keep"]

sentences = st.builds(
    lambda opener, words, last: f"{opener} {' '.join(words)} {last}.",
    st.sampled_from(OPENERS),
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=12),
    st.sampled_from(["now", "today", "there"]),
)
passages = st.lists(sentences, min_size=1, max_size=3).map(" ".join)
items = st.lists(st.tuples(passages, st.lists(sentences, max_size=2)), min_size=1, max_size=3)
blocks = st.one_of(
    st.tuples(st.sampled_from(["paragraph", "quote", "tag", "code", "comment", "table"]), passages),
    st.tuples(st.sampled_from(["-", "*", "1."]), items),
    st.tuples(st.just("line"), st.sampled_from(["## Rules", "### Notes", "# Ada", "**Style:**", "---"])),
)
layouts = st.lists(blocks, min_size=1, max_size=7)


def written(layout, width=1000):
    def fill(text, first="", rest=""):
        options = {"break_long_words": False, "break_on_hyphens": False}
        return textwrap.fill(text, width, initial_indent=first, subsequent_indent=rest, **options)

    def block(kind, content):
        if kind in ("-", "*", "1."):
            margin = " " * (len(kind) + 1)
            lines = []
            for text, children in content:
                lines.append(fill(text, f"{kind} ", margin))
                lines += [fill(child, f"{margin}- ", f"{margin}  ") for child in children]
            return "\n".join(lines)
        return {
            "line": content,
            "paragraph": fill(content),
            "quote": fill(content, "> ", "> "),
            "tag": f"<notes>\n{fill(content, '    ', '    ')}\n</notes>",
            "code": f"```\n{content}\n```",
            "comment": f"<!-- {fill(content)} -->",
            "table": f"| | |\n|---|---|\n| x | {content} |",
        }[kind]

    return "\n\n".join(block(kind, content) for kind, content in layout)
