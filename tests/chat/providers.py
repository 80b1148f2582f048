"""Stand-ins for the servers that the set-up names. Each has that server's paths, key header and errors."""

from urllib.parse import urlsplit

from tests.chat.stand_in import DONE, FAILURES, Answer, StandIn, body, event, fails

KEY = "a-made-up-key-for-tests"
OPENAI_PARAMETERS = {
    *("model", "messages", "stream", "stream_options", "temperature", "top_p", "seed", "stop"),
    *("max_tokens", "max_completion_tokens", "presence_penalty", "frequency_penalty"),
}


def openai_error(message, param=None, code=None):
    error = {"message": message, "type": "invalid_request_error", "param": param, "code": code}
    return body({"error": error}, 400)


def gemini_error(message, status=400, details=()):
    error = {"code": status, "message": message, "status": "INVALID_ARGUMENT", "details": list(details)}
    return body([{"error": error}], status)


class Provider(StandIn):
    """Accepts every parameter and needs no key, like llama.cpp and LM Studio."""

    root = "/v1"
    first_steps = ()
    fingerprint = None

    @property
    def bodies(self):
        return [request.json for request in self.requests if request.json]

    def answer(self, request):
        self.requests.append(request)
        path = urlsplit(request.path).path
        if path == f"{self.root}/models":
            return self.check_key(request) or body({"data": [{"id": name} for name in self.models]})
        if path == f"{self.root}/chat/completions":
            return self.check_key(request) or self.check_body(request.json) or self.greet(request.json)
        return FAILURES["404"]

    def check_key(self, request):
        return None

    def check_body(self, sent):
        return None

    def greet(self, sent):
        choice = {"delta": {"content": "Hi."}, "finish_reason": "stop"}
        chunk = {"model": sent["model"], "system_fingerprint": self.fingerprint, "choices": [choice]}
        return Answer((*self.first_steps, event(chunk), DONE))


class Ollama(Provider):
    fingerprint = "fp_ollama"

    def check_body(self, sent):
        if {sent["model"], sent["model"] + ":latest"} & set(self.models):
            return None
        return fails(404, f"model '{sent['model']}' not found")


class Hosted(Provider):
    def check_key(self, request):
        if request.headers.get("authorization") == f"Bearer {KEY}":
            return None
        return FAILURES["401"]


class OpenAI(Hosted):
    """A reasoning model, which reports one fault at a time."""

    def check_body(self, sent):
        unknown = sorted(sent.keys() - OPENAI_PARAMETERS)
        if unknown:
            return openai_error(f"Unknown parameter: '{unknown[0]}'.", unknown[0], "unknown_parameter")
        for name in ("max_tokens", "top_p", "stop"):
            if name in sent:
                message = f"Unsupported parameter: '{name}' is not supported with this model."
                if name == "max_tokens":
                    message += " Use 'max_completion_tokens' instead."
                return openai_error(message, name, "unsupported_parameter")
        if sent.get("temperature", 1) != 1:
            message = (
                f"Unsupported value: 'temperature' does not support {sent['temperature']} with this model. "
                "Only the default (1) value is supported."
            )
            return openai_error(message, "temperature", "unsupported_value")
        return None


class Gemini(Hosted):
    root = "/v1beta/openai"

    def check_key(self, request):
        if super().check_key(request):
            return gemini_error("API key not valid. Please pass a valid API key.")
        return None

    def check_body(self, sent):
        known = OPENAI_PARAMETERS - {"seed", "frequency_penalty"}
        lines = []
        for name in sorted(sent.keys() - known):
            lines.append(f'Invalid JSON payload received. Unknown name "{name}": Cannot find field.')
        return gemini_error("\n".join(lines)) if lines else None


class Anthropic(Hosted):
    def check_key(self, request):
        if request.json:
            return super().check_key(request)
        if request.headers.get("x-api-key") == KEY and "anthropic-version" in request.headers:
            return None
        return FAILURES["401"]

    def check_body(self, sent):
        if "temperature" in sent and "top_p" in sent:
            return openai_error(
                "`temperature` and `top_p` cannot both be specified for this model. Please use only one."
            )
        return None


class OpenRouter(Hosted):
    root = "/api/v1"
    first_steps = (b": OPENROUTER PROCESSING\n\n",)


class Azure(OpenAI):
    root = "/openai/v1"
    first_steps = (event({"model": "", "choices": [], "prompt_filter_results": []}),)

    def check_key(self, request):
        return None if request.headers.get("api-key") == KEY else FAILURES["401"]


class AzureDeployment(Azure):
    root = "/openai/deployments/mine"

    def answer(self, request):
        if request.path == f"{self.root}/chat/completions?api-version=2024-02-15-preview":
            return super().answer(request)
        self.requests.append(request)
        return FAILURES["404"]

    def check_body(self, sent):
        if "stream_options" in sent:
            return openai_error("Unrecognized request argument supplied: stream_options")
        return None


BY_PRESET_NAME = {
    "Ollama": Ollama,
    "llama.cpp": Provider,
    "LM Studio": Provider,
    "OpenAI": OpenAI,
    "Gemini": Gemini,
    "Anthropic": Anthropic,
    "OpenRouter": OpenRouter,
    "Azure OpenAI": Azure,
}
