"""What `llm` does for either task: build the requests, and count the answers it cannot use."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from mwebench.base.faults import InputError, counted, refusal
from mwebench.base.home import tell
from mwebench.base.languages import UNKNOWN_LANGUAGE
from mwebench_baselines.llm import cache
from mwebench_baselines.llm.cache import Reply, Request
from mwebench_baselines.llm.client import replies_to
from mwebench_baselines.llm.config import LlmConfig
from mwebench_baselines.llm.retrieval import Clues, nearest
from mwebench_baselines.llm.server import find_server, required_server
from mwebench_baselines.system import Dev, Example, Setup, read_json, write_json

Predicted = TypeVar("Predicted")

_STATE = "prompting.json"
_BYTES_A_TOKEN = 3.5
_TOKENS_A_MESSAGE = 5
_REASONING = re.compile(r"\A.*</think>|<think>.*\Z", re.DOTALL)


class Solved(msgspec.Struct):
    """A training example, as a turn of the conversation."""

    clues: Clues
    question: str
    answer: str


class State(msgspec.Struct):
    """All that `fit` learns."""

    prompt: str
    schema: dict[str, Any]
    categories: list[str]
    solved: list[Solved]
    seed: int


class Prompted(ABC, Generic[Example, Predicted]):
    """A subclass puts its task into words, and reads the answers.

    `prediction_facts` is about the last call of `predict`, and is recorded with its scores.
    """

    state: State
    unusable: Predicted
    unusable_means: str

    def __init__(self, config: LlmConfig, setup: Setup) -> None:
        self.config, self.seed, self.body = config, setup.seed, config.body_fields
        self.prediction_facts: dict[str, Any] = {}

    @abstractmethod
    def clues(self, example: Example, is_solved: bool) -> Clues: ...

    @abstractmethod
    def question(self, example: Example) -> str: ...

    @abstractmethod
    def answer(self, example: Example) -> object:
        """The right answer for a training example, as JSON."""

    @abstractmethod
    def categories(self, train: Sequence[Example]) -> list[str]: ...

    @abstractmethod
    def schema(self, categories: Sequence[str]) -> dict[str, Any]: ...

    @abstractmethod
    def read(self, text: str) -> Predicted | None:
        """The prediction in a model's answer, or None if it has none."""

    def fit(self, train: Sequence[Example], dev: Dev[Example] | None) -> None:
        required_server()
        if not self.config.model:
            raise refusal("llm has no default model", "Name the server's with `--set model=NAME`.")
        self.state = self._learnt(train)

    def _learnt(self, train: Sequence[Example]) -> State:
        categories = self.categories(train)
        solved = [
            Solved(self.clues(one, True), self.question(one), _as_json(self.answer(one)))
            for one in (train if self.config.examples else ())
        ]
        return State(
            self.config.instructions, self.schema(categories), categories, solved, self.seed
        )

    def predict(self, examples: Sequence[Example]) -> list[Predicted]:
        replies = replies_to(self._requests(self.state, examples), required_server())
        found = [self.read(_REASONING.sub("", reply.text)) for reply in replies]
        lost = [reply for reply, one in zip(replies, found, strict=True) if one is None]
        self.prediction_facts = {
            "answers": len(replies),
            "unusable": len(lost),
            "input_tokens": sum(reply.input_tokens for reply in replies),
            "output_tokens": sum(reply.output_tokens for reply in replies),
        }
        if lost:
            self.prediction_facts["caveat"] = self._caveat(lost, len(replies))
            tell(self.prediction_facts["caveat"])
        return [self.unusable if one is None else one for one in found]

    def _caveat(self, lost: Sequence[Reply], total: int) -> str:
        note = f"Of {counted(total, 'answer')}, {len(lost):,} unusable ({self.unusable_means})."
        cut = sum(reply.is_cut for reply in lost)
        return f"{note} max_tokens cut off {cut:,} of those." if cut else note

    def estimate(
        self, train: Sequence[Example], examples: Sequence[Example]
    ) -> dict[str, int | None]:
        """What a run would send, by column title. Nothing is sent, and no server is needed."""
        server, requests = find_server(), self._requests(self._learnt(train), examples)
        distinct = {cache.path_of(server.url if server else "", one): one for one in requests}
        new = [request for path, request in distinct.items() if not cache.read(path)]
        texts = [message["content"] for request in new for message in request["messages"]]
        tokens = sum(len(text.encode()) / _BYTES_A_TOKEN + _TOKENS_A_MESSAGE for text in texts)
        limit = requests[0].get("max_completion_tokens", requests[0].get("max_tokens"))
        return {
            "Cached": len(distinct) - len(new),
            "Requests": len(new),
            "Input tokens, about": round(tokens),
            "Output tokens, at most": limit * len(new) if isinstance(limit, int) else None,
        }

    def _requests(self, state: State, examples: Sequence[Example]) -> list[Request]:
        config = self.config
        schema = {"name": "answer", "strict": True, "schema": state.schema}
        forms = {
            "schema": {"type": "json_schema", "json_schema": schema},
            "json": {"type": "json_object"},
        }
        fields = {
            "model": config.model,
            "temperature": config.temperature,
            "max_tokens": config.max_tokens,
            "seed": state.seed,
            "response_format": forms.get(config.output),
        } | self.body
        fields = {name: value for name, value in fields.items() if value is not None}
        queries = [self.clues(example, False) for example in examples]
        shown = nearest([one.clues for one in state.solved], queries, config.examples)
        names = ", ".join(state.categories) or "none, so leave the category out"
        instructions = state.prompt.replace("{categories}", names)
        requests: list[Request] = []
        for example, places in zip(examples, shown, strict=True):
            turns = [("system", instructions)]
            for one in (state.solved[at] for at in places):
                turns += [("user", one.question), ("assistant", one.answer)]
            turns.append(("user", self.question(example)))
            messages = [{"role": role, "content": text} for role, text in turns]
            requests.append(fields | {"messages": messages})
        return requests

    def save(self, folder: Path) -> None:
        write_json(folder / _STATE, msgspec.to_builtins(self.state))

    def load(self, folder: Path) -> None:
        self.state = read_json(folder / _STATE, State)
        with suppress(InputError):
            if self.config.instructions != self.state.prompt:
                remedy = "Repeat `mwebench run` for a model with the new one."
                tell(
                    f"This model keeps {self.config.prompt_file} as it was before an edit. {remedy}"
                )


def json_objects(text: str) -> Iterator[dict[str, Any]]:
    """The JSON objects in an answer, which may have prose or a code fence around them."""
    for opening in re.finditer(r'\{\s*"', text):
        with suppress(ValueError, RecursionError):
            yield json.JSONDecoder().raw_decode(text, opening.start())[0]


def object_schema(**properties: object) -> dict[str, Any]:
    """An object with exactly these properties, as strict structured output demands."""
    exactly = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **exactly}


def labelled_lines(language: str, **texts: str) -> str:
    """A question: a line for each text that is not empty."""
    lines = {"language": "" if language == UNKNOWN_LANGUAGE else language, **texts}
    return "\n".join(f"{name.capitalize()}: {text}" for name, text in lines.items() if text)


def _as_json(answer: object) -> str:
    return json.dumps(answer, ensure_ascii=False)
