"""linker: score every pair of words, and read the MWEs off the links."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from mwebench.tasks.identification.corpus import MWE
from mwebench.tasks.identification.sentences import Sentence
from mwebench_baselines.configs import LinkerConfig
from mwebench_baselines.identification import links
from mwebench_baselines.identification.hints import PATHS, RATES, Hints
from mwebench_baselines.identification.windows import windows
from mwebench_baselines.neural.base import Neural
from mwebench_baselines.neural.network import Batch, Head, Item, word_vectors

_WORD, _SIDE, _PAIR = 384, 192, 128
_DISTANCES = 16
_PAIR_HINTS = 48
_MOST_REPEATS = 5


class LinkHead(Head):
    """A link's score is a bilinear term plus a small network that also reads the pair's hints."""

    def __init__(self, width: int, hints: Hints, categories: int, config: LinkerConfig) -> None:
        super().__init__()
        self.config = config
        sizes = {"tag": len(hints.tags), "relation": len(hints.relations), "word_rate": RATES}
        self.hints = nn.ModuleDict(
            {name: nn.Embedding(size + 1, _WORD, padding_idx=0) for name, size in sizes.items()}
        )
        for weight in self.hints.parameters():
            weight.data *= 0.3
        self.dropout = nn.Dropout(0.15)
        self.project = nn.Linear(width, _WORD)
        self.sides = nn.Linear(_WORD, 4 * _SIDE + 2 * _PAIR)
        self.pair_hints = nn.Linear(_PAIR_HINTS, _PAIR, bias=False)
        nn.init.normal_(self.pair_hints.weight, std=0.3)
        self.links = nn.Linear(_PAIR, 2)
        nn.init.constant_(self.links.bias, -5)
        self.direct = nn.Linear(_PAIR_HINTS, 2, bias=False)
        self.categories = nn.Linear(_WORD, 2 * categories)
        self.roles = nn.Linear(_WORD, 2)
        nn.init.constant_(self.roles.bias, -3)

    def _shown(self, batch: Batch) -> Batch:
        """The hints that are switched on. Training hides some, so that none is relied on."""
        config, rows = self.config, len(batch["first"])
        groups = {
            ("tag", "relation", "path"): config.syntax,
            ("word_rate", "pair_rate"): config.lexicon,
        }
        hiding = config.hint_dropout if self.training else 0
        draws = (
            torch.rand(len(groups), rows, device=batch["first"].device) >= hiding
            if hiding
            else None
        )
        shown = {}
        for at, (names, used) in enumerate(groups.items()):
            for name in names:
                hint = (
                    batch[name].long() if used else torch.zeros_like(batch[name], dtype=torch.long)
                )
                shown[name] = (
                    hint if draws is None else hint * draws[at].view(-1, *[1] * (hint.ndim - 1))
                )
        return shown

    def _scores(self, hidden: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """The words' vectors, and the links' logits as [batch, from, to, kind]."""
        hints = self._shown(batch)
        words = self.project(self.dropout(word_vectors(hidden, batch["first"])))
        for name, table in self.hints.items():
            words = words + table(hints[name])
        words = self.dropout(functional.gelu(words))
        rows, size, _ = words.shape
        left, right, start, end = self.sides(words).split([2 * _SIDE, 2 * _SIDE, _PAIR, _PAIR], -1)
        left, right = (side.reshape(rows, size, 2, _SIDE) for side in (left, right))
        bilinear = torch.einsum("bikd,bjkd->bijk", left, right) / _SIDE**0.5
        places = torch.arange(size, device=words.device)
        apart = (places - places[:, None]).clamp(min=0)
        distance = torch.where(apart < 10, apart, (7 + apart // 3).clamp(max=_DISTANCES - 1))
        chosen = [distance.expand(rows, -1, -1), hints["path"] + _DISTANCES]
        chosen.append(hints["pair_rate"] + (_DISTANCES + PATHS))
        flags = start.new_zeros(rows, size, size, _PAIR_HINTS).scatter_(
            3, torch.stack(chosen, 3), 1
        )
        pairs = functional.gelu(start[:, :, None] + end[:, None] + self.pair_hints(flags))
        return words, bilinear.float() + self.links(pairs).float() + 4 * self.direct(flags).float()

    def forward(self, hidden: Tensor, batch: Batch) -> Batch:
        words, scores = self._scores(hidden, batch)
        return {"links": scores.sigmoid(), "categories": self.categories(words).float()}

    def loss(self, hidden: Tensor, batch: Batch) -> Tensor:
        words, scores = self._scores(hidden, batch)
        mask, gold = batch["first"] > 0, batch["links"].float()
        pairs = (mask[:, :, None] & mask[:, None]).triu()
        binary = functional.binary_cross_entropy_with_logits
        loss = binary(scores, gold, pairs[..., None].float(), reduction="sum")
        roles = torch.stack([gold[..., links.SPAN].amax(2), gold[..., links.NEXT].amax(1)], -1)
        loss = loss + binary(
            self.roles(words).float(), roles, mask[..., None].float(), reduction="sum"
        )
        # A category is read from an MWE's first and last words. Padding has category 0.
        as_first, as_last = self.categories(words).float().chunk(2, -1)
        first, last, category = batch["mwes"].unbind(-1)
        logits = word_vectors(as_first, first) + word_vectors(as_last, last)
        wrong = functional.cross_entropy(
            logits.transpose(1, 2), category - 1, ignore_index=-1, reduction="sum"
        )
        return loss + 0.5 * wrong


class Linker(Neural[LinkerConfig, Sentence]):
    hints: Hints

    def study(self, train: Sequence[Sentence]) -> dict[str, Any]:
        used: dict[str, set[str]] = defaultdict(set)
        for sentence in train:
            used[sentence.language].update(mwe.category or "" for mwe in sentence.mwes)
        return Hints.study(train) | {
            "categories": sorted(set().union(*used.values())) or [""],
            "languages": {language: sorted(names) for language, names in used.items()},
        }

    def make_head(self) -> Head:
        self.hints = Hints(self.learnt)
        return LinkHead(self.encoder.width, self.hints, len(self.learnt["categories"]), self.config)

    def settled(self, size: int) -> LinkerConfig:
        config = self.config
        return replace(
            config,
            epochs=config.epochs or min(max(round(20_000 / size), 10), 30),
            batch_size=config.batch_size or (8 if size < 2000 else 32),
            rate=config.rate or (2e-5 if self.encoder.is_large else 6e-5 if size < 2000 else 5e-5),
            layer_decay=config.layer_decay
            or (0.8 if size < 2000 and not self.encoder.is_large else 1),
        )

    def training_items(self, train: Sequence[Sentence]) -> list[Item]:
        categories = {name: at for at, name in enumerate(self.learnt["categories"], 1)}
        sizes = Counter(sentence.language for sentence in train)
        repeats = {
            language: min(round((max(sizes.values()) / size) ** self.config.balance), _MOST_REPEATS)
            for language, size in sizes.items()
        }
        items: list[Item] = []
        for window in windows(train, self.encoder, self.config.max_pieces):
            sentence = window.sentence
            mwes = [
                (int(mwe.words[0]) - 1, int(mwe.words[-1]) - 1, categories[mwe.category or ""])
                for mwe in sentence.mwes
            ]
            targets = {
                "links": links.encode(len(sentence), sentence.mwes),
                "mwes": np.array(mwes or [(0, 0, 0)]),
            }
            item = window.item | self.hints.of(sentence, training=True) | targets
            items += [item] * repeats[sentence.language]
        return items

    def predict(self, examples: Sequence[Sentence]) -> list[list[MWE]]:
        cut = windows(examples, self.encoder, self.config.max_pieces)
        items = [window.item | self.hints.of(window.sentence, training=False) for window in cut]
        names = self.learnt["categories"]
        allowed = {
            language: [names.index(name) for name in used]
            for language, used in self.learnt["languages"].items()
        }
        found: list[list[MWE]] = [[] for _ in examples]
        for at, output in self.network.outputs(items):
            window = cut[at]
            size = len(window.sentence)
            options = allowed.get(window.sentence.language) or list(range(len(names)))
            for words, confidence in links.decode(
                output["links"][:size, :size], self.config.threshold
            ):
                if window.start + (words[0] + words[-1]) // 2 in window.core:
                    logits = output["categories"][words[0], : len(names)]
                    logits = logits + output["categories"][words[-1], len(names) :]
                    category = names[options[logits[options].argmax()]] or None
                    numbers = tuple(window.start + word + 1 for word in words)
                    found[window.index].append(MWE(numbers, category, confidence))
        return [sorted(mwes, key=lambda mwe: mwe.words) for mwes in found]
