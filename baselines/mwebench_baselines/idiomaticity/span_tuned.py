"""span-tuned: a fine-tuned encoder that classifies a use from the vectors of the expression's own pieces."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from mwebench.tasks.idiomaticity.dataset import Use
from mwebench.tasks.idiomaticity.locating import locate
from mwebench_baselines.configs import SpanTunedConfig
from mwebench_baselines.idiomaticity.bert import Classifier, verdicts
from mwebench_baselines.neural.base import Neural
from mwebench_baselines.neural.network import Batch, Head, Item
from mwebench_baselines.system import Verdict


class SpanHead(Classifier):
    """Reads the first token, the expression in its sentence, and its contrast with it alone."""

    def __init__(self, width: int, config: SpanTunedConfig, mask: int) -> None:
        super().__init__()
        self.config = config
        self.mask_piece = mask
        self.layers = nn.Sequential(
            nn.Dropout(0.1), nn.Linear(width * (4 if config.contrast else 2), 1)
        )

    def perturb(self, batch: Batch) -> None:
        if self.config.hide:
            pieces = batch["pieces"]
            chosen = torch.rand(pieces.shape, device=pieces.device) < self.config.hide
            chosen[:, 0] = False
            size = batch["pools"].shape[2]
            chosen[:, :size] &= batch["pools"].sum(1) == 0
            batch["pieces"] = pieces.masked_fill(chosen & batch["mask"], self.mask_piece)

    def logits(self, hidden: Tensor, batch: Batch) -> Tensor:
        pools = batch["pools"]
        inside, alone = (pools @ hidden[:, : pools.shape[2]]).unbind(1)
        parts = [hidden[:, 0], inside]
        if self.config.contrast:
            parts += [(inside - alone).abs(), inside * alone]
        return self.layers(torch.cat(parts, -1))[:, 0]  # type: ignore[no-any-return]


class SpanTuned(Neural[SpanTunedConfig, Use]):
    def make_head(self) -> Head:
        return SpanHead(self.encoder.width, self.config, self.encoder.tokenizer.mask_token_id)

    def settled(self, size: int) -> SpanTunedConfig:
        return replace(
            self.config, rate=self.config.rate or (1e-5 if self.encoder.is_large else 2e-5)
        )

    def training_items(self, train: Sequence[Use]) -> list[Item]:
        sizes = Counter((use.mwe, use.label) for use in train)
        weights = np.array(
            [sizes[use.mwe, use.label] ** -self.config.balance for use in train], np.float32
        )
        weights /= weights.mean()
        return [
            {
                **item,
                "label": np.array(use.label, np.float32),
                "weight": np.array(weight),
            }
            for item, use, weight in zip(self._items(train), train, weights, strict=True)
        ]

    def predict(self, examples: Sequence[Use]) -> list[Verdict]:
        return verdicts(self.network, self._items(examples))

    def _items(self, uses: Sequence[Use]) -> list[Item]:
        limit = self.encoder.limit(self.config.max_pieces)
        texts = [self._text(use, limit) for use in uses]
        encoded = self.encoder.tokenizer(
            [text for text, _, _ in texts],
            [use.mwe for use in uses],
            truncation=True,
            max_length=limit,
            return_offsets_mapping=True,
            return_token_type_ids=True,
        )
        items: list[Item] = []
        for at, (_, start, end) in enumerate(texts):
            segment = np.array([-1 if one is None else one for one in encoded.sequence_ids(at)])
            starts, ends = np.array(encoded["offset_mapping"][at]).T
            alone = segment == 1
            inside = (segment == 0) & (ends > start) & (starts < end)
            # An expression that is not found in its sentence is read from the second segment.
            pools = np.stack([inside if inside.any() else alone, alone]).astype(np.float32)
            items.append(
                {
                    "pieces": np.array(encoded["input_ids"][at]),
                    "types": np.array(encoded["token_type_ids"][at]),
                    "pools": pools / pools.sum(1, keepdims=True).clip(min=1),
                }
            )
        return items

    def _text(self, use: Use, limit: int) -> tuple[str, int, int]:
        """The sentence, cut so that the expression is within reach, and where that is in it."""
        if not (found := locate(use.mwe, use.target)):
            return use.target, 0, 0
        before, after = use.target[: found.start], use.target[found.end :]
        mwe = use.target[found.start : found.end]
        if len(before) > 2 * limit:
            before = before[-2 * limit :].partition(" ")[2]
        if self.config.marks:
            before, after = f"{before}* ", f" *{after}"
        return before + mwe + after, len(before), len(before) + len(mwe)
