"""The bundled systems, as the entry point `mwebench.systems` offers them."""

from mwebench import IDENTIFICATION, IDIOMATICITY
from mwebench_baselines import configs
from mwebench_baselines.identification.lemmas import lack_lemmas
from mwebench_baselines.llm.config import IdentificationConfig, IdiomaticityConfig
from mwebench_baselines.system import Recipe

_IDENTIFICATION = [
    (
        "most-frequent",
        "Every word is an MWE of the commonest category.",
        configs.NoSettings,
        "most_frequent:MostFrequent",
    ),
    (
        "lexicon",
        "Finds the training MWEs again. Seconds, and no torch.",
        configs.LexiconConfig,
        "lexicon:Lexicon",
    ),
    (
        "mtlb-struct",
        "The 2020 winner: tags, trained with a tree CRF.",
        configs.MtlbConfig,
        "mtlb_struct:MtlbStruct",
    ),
    (
        "linker",
        "Recommended. Links word pairs, so gaps and overlaps work.",
        configs.LinkerConfig,
        "linker:Linker",
    ),
]
_IDIOMATICITY = [
    (
        "most-frequent",
        "The commonest training label.",
        configs.NoSettings,
        "most_frequent:MostFrequent",
    ),
    (
        "hassub",
        "Literal if mask filling offers a part of the MWE.",
        configs.HassubConfig,
        "features:Hassub",
    ),
    (
        "trans",
        "Literal if the MWE survives back-translation.",
        configs.TransConfig,
        "features:Trans",
    ),
    (
        "sentiment",
        "Literal if more neutral than the training mean.",
        configs.SentimentConfig,
        "features:Sentiment",
    ),
    ("sbert", "Logistic regression on sentence embeddings.", configs.SbertConfig, "sbert:Sbert"),
    (
        "features",
        "Logistic regression on the Helsinki features.",
        configs.FeaturesConfig,
        "features:Features",
    ),
    ("bert", "The shared task's fine-tuned baseline.", configs.BertConfig, "bert:Bert"),
    (
        "helsinki",
        "BERT combined with the features, as submitted in 2022.",
        configs.HelsinkiConfig,
        "helsinki:Helsinki",
    ),
    (
        "span",
        "Recommended. The MWE's vector and cohesion; no fine-tuning.",
        configs.SpanConfig,
        "span:Span",
    ),
    (
        "span-tuned",
        "Fine-tunes an encoder on the MWE's own vectors.",
        configs.SpanTunedConfig,
        "span_tuned:SpanTuned",
    ),
]

_LLM = "Prompts a language model on your server. Accuracy unmeasured."

_ENGLISH = ("streusle", "dimsum", "coam")
_PRESETS: dict[str, dict[str, dict[str, object]]] = {
    "mtlb-struct": {name: {"encoder": configs.ENGLISH_BERT} for name in _ENGLISH},
    "linker": {
        **{name: {"encoder": configs.ROBERTA_BASE} for name in _ENGLISH},
        # On text from new domains, scored by links, even a doubtful MWE is worth predicting.
        "dimsum": {
            "encoder": configs.ROBERTA_BASE,
            "epochs": 6,
            "batch_size": 16,
            "threshold": 0.05,
        },
    },
    "bert": {"one_shot": {"context": False, "mwe": True}},
    "helsinki": {"one_shot": {"pairs": True}},
}

RECIPES = [
    Recipe(
        name,
        task,
        summary,
        config,
        f"mwebench_baselines.{task.name}.{system}",
        _PRESETS.get(name, {}),
        lack_lemmas if name == "lexicon" else None,
    )
    for task, rows in ((IDENTIFICATION, _IDENTIFICATION), (IDIOMATICITY, _IDIOMATICITY))
    for name, summary, config, system in rows
]
RECIPES += [
    Recipe("llm", task, _LLM, config, f"mwebench_baselines.llm.{task.name}:Llm")
    for task, config in ((IDENTIFICATION, IdentificationConfig), (IDIOMATICITY, IdiomaticityConfig))
]
