"""Scores during training with the transformers Trainer."""

from collections.abc import Callable, Sequence
from typing import Any

from mwebench.api.arguments import speaking_python
from mwebench.api.datasets import Examples
from mwebench.base.faults import Fault, InputError, collecting, listed, refusal
from mwebench.evaluation.resolver import GoldResolver
from mwebench.stats.resampling import Resampling


def compute_metrics(
    *datasets: Examples, labels: Sequence[str] | None = None
) -> Callable[[Any], dict[str, float]]:
    """A function for `Trainer(compute_metrics=)` that scores against the whole gold.

    Name each dataset that the Trainer will evaluate or predict, and the model's `labels` unless
    they are the dataset's. The function gives the main metric's `precision`, `recall` and `f1`,
    each headline metric's F1, such as `unseen_f1`, and how many sentences were `truncated`.
    """
    if not datasets or not all(isinstance(one, Examples) for one in datasets):
        remedy = (
            "Write compute_metrics=mwebench.compute_metrics(dev), with dev from mwebench.dataset."
        )
        raise refusal("compute_metrics takes the datasets to score against", remedy)
    with speaking_python():
        resolvers = list(map(_resolver, datasets))

    def metrics(output: Any) -> dict[str, float]:
        faults: list[Fault] = []
        fitting = []
        for examples, resolver in zip(datasets, resolvers, strict=True):
            with collecting(faults):
                fitting.append((examples, resolver, examples._decoded(output, labels)))
        if not fitting:
            raise InputError(*dict.fromkeys(faults))
        if len(names := dict.fromkeys(examples.name for examples, _, _ in fitting)) > 1:
            raise refusal(f"the output fits {listed(names)} alike", "Give compute_metrics one.")
        examples, resolver, (predictions, truncated) = fitting[0]
        with speaking_python():
            (evaluation,) = resolver.evaluate(predictions)
        scores = evaluation.report(Resampling(0)).scores
        main = scores[evaluation.main_metric]
        found = {"precision": main.precision, "recall": main.recall, "f1": main.f1}
        for name in evaluation.task.metrics.headline:
            if name in scores and scores[name].f1 is not None:
                found[f"{name}_f1"] = scores[name].f1
        return {name: value or 0.0 for name, value in found.items()} | {"truncated": truncated}

    return metrics


def _resolver(examples: Examples) -> GoldResolver:
    """With its gold read now, so that a missing one is told before any training."""
    resolver = GoldResolver(examples._gold_spec())
    resolver.read_gold(everything=True)
    return resolver
