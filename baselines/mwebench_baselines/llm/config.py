"""The settings of `llm`. They are published with its results, so the server is not among them."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal

from mwebench.base.faults import listed, refusal
from mwebench.base.sources import Source
from mwebench.tasks.identification.strings import ALIGNER
from mwebench_baselines.llm.server import URL, find_server
from mwebench_baselines.settings import setting

_PROMPTS = Path(__file__).with_name("prompts")
_OUR_FIELDS = {"model", "messages", "stream", "n"}


@dataclass(frozen=True)
class LlmConfig:
    model: str = setting("", f"Required: the model's name on the server that {URL} names.")
    prompt: str | None = setting(None, "A text file of instructions; auto is the bundled one.")
    examples: int = setting(8, "Training examples retrieved for each request.", 0, 200)
    output: Literal["schema", "json", "text"] = setting(
        "schema", "Whether the server must follow the answer's schema, give any JSON, or neither."
    )
    temperature: float | None = setting(0.0, "Of the sampling; auto is the server's.", 0, 2)
    max_tokens: int | None = setting(1024, "Most tokens in an answer; auto is the server's.", 1)
    body: str = setting("{}", "More fields for each request, as JSON. null removes one.")

    bundled_prompt: ClassVar[Path]
    sends_requests: ClassVar[bool] = True

    @property
    def prompt_file(self) -> str:
        return str(Path(self.prompt).expanduser() if self.prompt else self.bundled_prompt)

    @cached_property
    def instructions(self) -> str:
        """The prompt's text. It is read once, so an edit during a run does not reach that run."""
        if not (text := Source.of(self.prompt_file).text().strip()):
            raise refusal("the prompt is empty", "Write the instructions in it.", self.prompt_file)
        return text

    @property
    def body_fields(self) -> dict[str, Any]:
        try:
            fields = json.loads(self.body)
        except ValueError:
            fields = None
        if not isinstance(fields, dict):
            raise refusal("body is not a JSON object", 'Give one such as {"top_p": 0.9}.')
        if taken := sorted(_OUR_FIELDS & fields.keys()):
            raise refusal(f"body cannot set {listed(taken)}", "Leave that out.")
        return fields

    @property
    def entry_description(self) -> dict[str, Any]:
        """What an entry records besides the settings."""
        return {"track": "open", "prompt": self.instructions}

    @property
    def run_depends_on(self) -> object:
        """What shapes the predictions besides the settings, and so sets a run's folder apart."""
        server = find_server()
        return self.entry_description, server and server.url


@dataclass(frozen=True)
class IdentificationConfig(LlmConfig):
    bundled_prompt = _PROMPTS / "identification.txt"

    @property
    def entry_description(self) -> dict[str, Any]:
        return super().entry_description | {"aligner": ALIGNER}


@dataclass(frozen=True)
class IdiomaticityConfig(LlmConfig):
    context: bool = setting(True, "Show the sentences before and after.")

    bundled_prompt = _PROMPTS / "idiomaticity.txt"
