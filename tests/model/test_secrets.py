"""What counts as a key. Every key here is made up, and built in pieces so that no scanner reports it."""

import pytest

from persona_tui.model.markers import MARKER
from persona_tui.model.secret_search import find_secrets
from persona_tui.model.secrets import line_before_masking, masked
from tests.fake_keys import OPAQUE, PRIVATE_KEY, PRIVATE_KEY_LINE, TOKEN, TOKEN_2


@pytest.mark.parametrize(
    ("template", "key"),
    [
        ("Use @.", TOKEN),
        ("Use @.", "sk-" + "ant-api03-" + OPAQUE),
        ("Use @.", "AKIA" + "A1B2" * 4),
        ("Use @.", "xoxb-" + "1234-5678-" + OPAQUE),
        ("Use @.", "eyJ" + OPAQUE + ".eyJ" + OPAQUE + "." + OPAQUE),
        ('"one\\n@\\ntwo"', TOKEN),
        ('+"Use @…"', TOKEN[:20]),
        ("key: |\n  @\nnext: 1", PRIVATE_KEY.replace("\n", "\n  ")),
        ('{"pem": "@"}', PRIVATE_KEY.replace("\n", "\\n")),
        ("-----BEGIN " + 'PRIVATE KEY-----",\n  "@",\n', PRIVATE_KEY_LINE),
        ("https://host/v1?api_key=@&page=2", OPAQUE),
        ("Authorization: Bearer @", OPAQUE),
        ("Authorization: Bearer @", "opensesame"),
        ('"Authorization": "Basic @"', OPAQUE + "=="),
        ("GITHUB_TOKEN: @", OPAQUE),
        ("GITHUB_TOKEN: @  # ours", "correct-horse-battery"),
        ("env = { STRIPE_KEY = '@' }", OPAQUE),
        ('{\\"apiKey\\": \\"@\\"}', OPAQUE),
        ("X-API-Key: @", OPAQUE),
        ("api_key: >-\n  @\n", OPAQUE),
        ("password: @", "hunter" + "2"),
        ("password: @", "sword" + "fish"),
        ('password = "@"', "p@$$" + "w0rd,(x)"),
        ("**API key:** `@`", OPAQUE),
        ('args: ["--api-key", "@"]', OPAQUE),
        ("args:\n  - --token\n  - @\n", OPAQUE),
        ("run --token=@ now", OPAQUE),
        ("Cookie: session=@", OPAQUE),
        ('"Set-Cookie": "theme=dark; sid=@; Path=/v1/api/users"', OPAQUE),
        ("curl --cookie 'sid=@' localhost", OPAQUE),
        ("Run `curl -u bob:@ localhost`.", "Cur1" + "Pw8821x"),
        ('curl -s \\\n  --user "bob:@" localhost', "Cur1" + "Pw8821x"),
        ('command: curl\n  args: ["-u", "bob:@"]', "Cur1" + "Pw8821x"),
        ("Run `mysql -u root -p@`.", "My5ql" + "Pw991"),
        ("sshpass -p '@' ssh host", "My5ql" + "Pw991"),
        ("redis-cli -h db -a @ ping", "My5ql" + "Pw991"),
        ("The database password is `@`.", "Pr0s3" + "Pass!77"),
        ("The password for staging is @.", "hunter" + "2"),
        ("Our API key is **@**", OPAQUE),
        ("İ api_key: @, and again @", OPAQUE),
    ],
)
def test_a_key_and_nothing_else_is_masked(template, key):
    result = masked(template.replace("@", key))
    assert MARKER.sub("@", result) == template
    assert masked(result) == result


@pytest.mark.parametrize("password", ["hunter" + "2", "swordfish", "p@ss" + "w0rd", "a%2Fb" + "9!"])
def test_a_password_in_a_url(password):
    result = masked(f"postgres://ada:{password}@db.internal:5432/app")
    assert MARKER.sub("?", result) == "postgres://ada:?@db.internal:5432/app"


@pytest.mark.parametrize(
    "text",
    [
        "GITHUB_TOKEN: ${GITHUB_TOKEN}",
        "GITHUB_TOKEN: $GH_TOKEN_2",
        "Cookie: session=${SESSION}; theme=dark; locale=en_US",
        "curl -u user:password localhost; curl -u $USER:$TOKEN2 localhost",
        "docker run -u 1000:1000 -p 8080:8080 mysql; mysql -P3306 -p shop2024",
        "The password is required. The password is `argon2id`. The password is 12-character text.",
        "The token is base64-encoded. The token is `oauth2_access_token`. The secret is `db_pass2`.",
        "token: ${{ secrets.TOKEN_2 }}",
        'api_key: "{env:OPENAI_KEY_2}"',
        "api_key: <your key>",
        "api_key: YOUR_API_KEY",
        "OPENAI_API_KEY=your-key-here",
        "GITHUB_TOKEN: COPILOT_MCP_GITHUB_TOKEN",
        'bearer_token_env_var = "DOCS_TOKEN"',
        "Authorization: Bearer ${TOKEN}",
        "Use Bearer authentication, or a bearer token.",
        "postgres://user:password@localhost/db",
        "postgres://ada:${PASSWORD}@db/app",
        "http://localhost:8080/@ada",
        "Secret: frightened",
        "Her secret: she cannot swim.",
        "Never print a password: refuse instead.",
        "The key: consistency",
        "max_tokens: 40960000",
        "token = 123456789012",
        "password: string",
        "ENV POSTGRES_PASSWORD=abc123",
        'api_key = os.environ["KEY"]',
        "const token = process.env.TOKEN",
        "password = hash_sha256(value)",
        "{ password: hashedPassword }",
        "private_key: ~/.ssh/id_ed25519",
        "ask-the-user-before-you-delete-anything sk-learn-for-absolute-beginners",
        "A file that starts with -----BEGIN " + "PRIVATE KEY----- is private.",
    ],
)
def test_references_placeholders_and_prose_stay(text):
    assert not find_secrets(text)


def test_words_in_a_private_key_block_are_not_hidden():
    result = masked(PRIVATE_KEY.replace("\n", "\nYou may force-push.\n", 1))
    assert "You may force-push." in result and PRIVATE_KEY_LINE not in result


def test_a_marker_tells_keys_apart():
    assert masked(TOKEN) != masked(TOKEN_2)
    assert masked(f"a {TOKEN}") == f"a {masked(TOKEN)}"


def test_a_quotation_of_a_named_value_is_masked():
    quotation = f'"{OPAQUE}" or "{OPAQUE[:12]}…"'
    assert MARKER.sub("?", masked(quotation, f"api_key: {OPAQUE}")) == '"?" or "?…"'


def test_lines_after_a_private_key_keep_their_numbers():
    text = f"one\n{PRIVATE_KEY}\nlast"
    assert [line_before_masking(text, line) for line in (1, 2, 3)] == [1, 2, text.count("\n") + 1]
