"""In every format, changing one word of a value changes only that word of the file."""

import pytest

from tests.formats.test_certain_fixes import agent, bastion, ethos, missy, opened

PROSE = "identity_description"


@pytest.mark.parametrize(
    ("document", "field", "old", "new"),
    [
        *(
            (missy(f"{PROSE}: {written}\nname: Ada\n"), PROSE, "brief", "kind")
            for written in (
                "Be brief.",
                "'Be brief.'",
                '"Be brief."',
                "Be brief,\n  always.\n\n  Ask.",
                "'Be brief,\n  always.\n\n  It''s late.\n\n\n  Ask.\n\n  '",
                '"Be brief.\\nAsk."',
                "|\n  Be brief.",
                "|+\n  Be brief.",
                "|+\n  Be brief.\n\n",
                ">-\n  Be brief,\n  always.\n\n  Ask.",
                ">+  # why\n  Be brief.\n",
            )
        ),
        (agent("release: 1.2.3"), "release", "3", "4"),
        (
            bastion("active_hours:\n  timezone: Europe/Rome\n"),
            "routing.active_hours.timezone",
            "Rome",
            "Oslo",
        ),
        (ethos("description: Job: watch logs\n"), "description", "logs", "mail"),
        (ethos("description: 'Bob's logs'\n"), "description", "logs", "mail"),
        (opened("modelfile", "Modelfile", "FROM m\nSYSTEM Be brief.\n"), PROSE, "brief", "kind"),
    ],
)
def test_quoting_stays(document, field, old, new):
    edited = document.with_values({field: document.values[field].replace(old, new)})
    assert edited.text == document.text.replace(old, new)
