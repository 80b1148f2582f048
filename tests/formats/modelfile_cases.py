"""Lines that Ollama does and does not accept after FROM. The runtime tests check both lists against it."""

from persona_tui.formats.modelfile.parameters import DEPRECATED, PARAMETERS


def _templates(*texts):
    return [f'TEMPLATE """{text}"""' for text in texts]


NEWER_PARAMETERS = ("draft_num_predict",)
"""Later versions of Ollama take these, but not the one that the runtime tests run."""
_KNOWN_PARAMETERS = [name for name in (*PARAMETERS, *DEPRECATED) if name not in NEWER_PARAMETERS]

ACCEPTED = [
    "\n".join(f"PARAMETER {name} 1" for name in _KNOWN_PARAMETERS),
    *(f"PARAMETER temperature {value}" for value in (".5", "5.", "1e-1", "+1", "-1", "1_0", '"0.5"')),
    *("PARAMETER top_k 007", "PARAMETER use_mmap True", "PARAMETER\ttop_k\t1", 'PARAMETER stop ""'),
    *(f"REQUIRES {version}" for version in ("1", "0.1", "v0.14.0", "0.14.0-rc1")),
    *_templates(
        *(
            "a }}",
            "{{ $x := 1 }}{{ $x }}",
            "{{- /* a */ -}}",
            '{{ "}}" }}',
            "{{ json .Tools }}{{ currentDate }}",
        ),
        "{{- range $i, $_ := .Messages }}{{- $last := eq (len (slice $.Messages $i)) 1 -}}"
        "{{ continue }}{{ end }}",
        "{{ if .A }}{{ else if and .B (not .C) }}{{ else }}{{ .System | printf `%s` }}{{ end }}",
    ),
]

REJECTED = [
    *(
        (f"PARAMETER {name} 1", "unknown-parameter")
        for name in ("temprature", "Temperature", "tfs_z", "max_tokens")
    ),
    *(
        (f"PARAMETER temperature {value}", "bad-value")
        for value in ("warm", "0,5", "inf", "1e50", '""', '" 1"')
    ),
    *(
        (f"PARAMETER {line}", "bad-value")
        for line in ("top_k many", "num_ctx 4096.0", "num_ctx 4k", "use_mmap yes")
    ),
    ("PARAMETER temperature 0.5 # warm", "inline-comment"),
    ("FROM base # small", "inline-comment"),
    ("FROM the base", "bad-value"),
    *((line, "extra-space") for line in ("PARAMETER  top_k 1", "MESSAGE  user a")),
    *((line, "syntax") for line in ("MESSAGE User a", "SYSTME a", 'SYSTEM """a')),
    *((f"REQUIRES {version}", "bad-value") for version in ("latest", "01.2.3", "0.14-rc1")),
    *(
        (line, "bad-template")
        for line in _templates(
            *("{{char}}", "{{ .Prompt", "{{}}", "{{ if .System }}", "{{ end }}", "{{ $x }}", "{{ /* a */ }}"),
            *(
                '{{ "a }}',
                "{{ if }}{{ end }}",
                "{{ (len . }}",
                "{{ message[0] }}",
                "{{ break }}",
                "{{-.System}}",
            ),
            *(
                "{{ .System-}}",
                "{{ 'ab' }}",
                "{{ .A + 1 }}",
                "{{{ .A }}}",
                "{{ if .A }}{{ $x := 1 }}{{ end }}{{ $x }}",
            ),
            "{{ if .A }}{{ else }}{{ else }}{{ end }}",
        )
    ),
]
