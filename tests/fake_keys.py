"""Made-up keys, built in pieces so that no scanner reports them."""

TOKEN = "ghp_" + "Zq7Lm2" * 6
TOKEN_2 = "ghp_" + "Rt4Vb9" * 6
OPAQUE = "f3Kd" + "9sLq0wXn5TbY7cHu2"
PRIVATE_KEY_LINE = "MIIE" + "vQ7x" * 15
PRIVATE_KEY = "\n".join(
    ["-----BEGIN RSA " + "PRIVATE KEY-----", *[PRIVATE_KEY_LINE] * 3, "-----END RSA " + "PRIVATE KEY-----"]
)
