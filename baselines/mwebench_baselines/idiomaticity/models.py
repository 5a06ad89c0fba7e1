"""The pretrained models behind the features. Each is loaded only if the cache lacks a text."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from mwebench.base.arrays import Floats
from mwebench.base.faults import refusal
from mwebench_baselines.idiomaticity.cache import cached
from mwebench_baselines.neural.device import advising_on_memory, choose_device
from mwebench_baselines.neural.hub import pretrained

MASK = "\x00"
Candidates = list[tuple[str, float]]

_TOP = 5
_MAX_PIECES = 256


class Models:
    """Runs pretrained models on texts, through the cache.

    They run in float32 on every device, since their outputs are cached and compared.
    """

    def __init__(self, device: str) -> None:
        self.place = choose_device(device).place

    def fill_masks(self, name: str, texts: Sequence[str]) -> list[Candidates]:
        """The top five pieces for the one `MASK` in each text, with their probabilities."""
        load = self._loader(transformers.AutoModelForMaskedLM, name, "masker")

        def compute(batch: list[str]) -> NDArray[Any]:
            model, tokenizer = load()
            found = [""] * len(batch)
            marked = [
                text.replace(tokenizer.mask_token, "").replace(MASK, tokenizer.mask_token)
                for text in batch
            ]
            inputs = [
                _around(ids, tokenizer.mask_token_id, _limit(model))
                for ids in tokenizer(marked)["input_ids"]
            ]
            for rows, padded in self._batches(tokenizer, inputs):
                places = padded["input_ids"] == tokenizer.mask_token_id
                # Projecting onto the vocabulary costs more than encoding: only the mask needs it.
                with model.get_output_embeddings().register_forward_pre_hook(
                    lambda _, given, at=places: given[0][at]
                ):
                    scores, pieces = model(**padded).logits.softmax(-1).topk(_TOP)
                for row, ids, values in zip(rows, pieces.tolist(), scores.tolist(), strict=True):
                    words = [tokenizer.decode([piece]).strip() for piece in ids]
                    found[row] = json.dumps(list(zip(words, values, strict=True)))
            return np.array(found)

        rows = cached("mask filling", name, texts, compute)
        return [list(map(tuple, json.loads(row))) for row in rows]

    def neutrality(self, name: str, texts: Sequence[str]) -> Floats:
        """The probability of the class called neutral or, failing that, of the middle one."""
        load = self._loader(transformers.AutoModelForSequenceClassification, name, "sentiment")

        def compute(batch: list[str]) -> Floats:
            model, tokenizer = load()
            labels = [label.lower() for _, label in sorted(model.config.id2label.items())]
            if "neutral" not in labels and len(labels) % 2 == 0:
                remedy = "Name one that has with `--set sentiment=NAME`."
                raise refusal(f"the sentiment model {name} has no neutral class", remedy)
            neutral = labels.index("neutral") if "neutral" in labels else len(labels) // 2
            found = np.zeros(len(batch))
            inputs = tokenizer(batch, truncation=True, max_length=_limit(model))["input_ids"]
            for rows, padded in self._batches(tokenizer, inputs):
                found[rows] = model(**padded).logits.softmax(-1)[:, neutral].cpu().numpy()
            return found

        return cached("sentiment", name, texts, compute)

    def translate(self, name: str, setting: str, texts: Sequence[str]) -> list[str]:
        load = self._loader(transformers.AutoModelForSeq2SeqLM, name, setting)

        def compute(batch: list[str]) -> NDArray[Any]:
            model, tokenizer = load()
            found = [""] * len(batch)
            inputs = tokenizer(batch, truncation=True, max_length=_limit(model))["input_ids"]
            for rows, padded in self._batches(tokenizer, inputs):
                longest = min(2 * padded["input_ids"].shape[1] + 10, _limit(model))
                output = model.generate(**padded, max_length=longest, do_sample=False)
                for row, ids in zip(rows, output, strict=True):
                    found[row] = tokenizer.decode(ids, skip_special_tokens=True)
            return np.array(found)

        return cached("translation", name, texts, compute).tolist()  # type: ignore[no-any-return]

    def embed(self, name: str, texts: Sequence[str]) -> Floats:
        @cache
        def load() -> Any:
            from sentence_transformers import SentenceTransformer

            return pretrained(SentenceTransformer, name, "embedder", device=str(self.place))

        size = 12 if self.place.type == "cpu" else 64

        def compute(batch: list[str]) -> Floats:
            with advising_on_memory():
                return load().encode(batch, batch_size=size, show_progress_bar=False)  # type: ignore[no-any-return]

        return cached("embedding", name, texts, compute)

    def _loader(self, kind: Any, name: str, setting: str) -> Callable[[], tuple[Any, Any]]:
        @cache
        def load() -> tuple[Any, Any]:
            model = pretrained(kind.from_pretrained, name, setting, dtype=torch.float32)
            tokenizer = pretrained(transformers.AutoTokenizer.from_pretrained, name, setting)
            return model.to(self.place).eval().requires_grad_(False), tokenizer

        return load

    def _batches(
        self, tokenizer: Any, inputs: Sequence[list[int]]
    ) -> Iterator[tuple[list[int], Any]]:
        order = sorted(range(len(inputs)), key=lambda at: -len(inputs[at]))
        # On a CPU small batches are as quick for each piece, and have less padding.
        budget = 512 if self.place.type == "cpu" else 8192
        while order:
            size = max(1, budget // len(inputs[order[0]]))
            rows, order = order[:size], order[size:]
            padded = tokenizer.pad({"input_ids": [inputs[at] for at in rows]}, return_tensors="pt")
            yield rows, padded.to(self.place)


def _limit(model: Any) -> int:
    return int(min(_MAX_PIECES, model.config.max_position_embeddings - 2))


def _around(ids: list[int], mask: int, limit: int) -> list[int]:
    """At most `limit` pieces, keeping the special ones at the ends and the mask."""
    if len(ids) <= limit:
        return ids
    start = min(max(ids.index(mask) - limit // 2, 1), len(ids) - limit + 1)
    return [ids[0], *ids[start : start + limit - 2], ids[-1]]
