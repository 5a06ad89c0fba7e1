"""`mwebench.load`, the spaCy component and the Try it page."""

import csv
import io
import itertools
import json
import re
import tomllib
from pkgutil import resolve_name

import conllu
import pytest

import mwebench
from mwebench import InputError, Use
from mwebench.tasks.idiomaticity.locating import occurs
from tests import tiny
from tests.helpers import ROOT, write

pytestmark = pytest.mark.usefixtures("ready")


def test_texts_words_and_lists_of_them():
    tagger = mwebench.load("en")
    tagged = tagger("Hello. They give it up.")
    (mwe,) = tagged.mwes
    assert (len(tagged), tagged[1].mwes, mwe.text) == (2, (mwe,), "give ... up")
    assert (mwe.words, mwe.spans, mwe.category) == ((2, 4), ((12, 16), (20, 22)), "VPC.full")
    assert tagged.to_frame()[["text", "start", "end"]].values.tolist() == [["give ... up", 12, 22]]
    assert "<mark" in tagged._repr_html_()
    assert "They [give]1 it [up]1." in str(tagged)
    assert tagger(["we", "give", "up"]).mwes[0].words == (2, 3)
    several = tagger(["we give up", "", ["kick", "the", "bucket"], []])
    assert [[mwe.text for mwe in one.mwes] for one in several] == [
        ["give up"],
        [],
        ["kick the bucket"],
        [],
    ]
    assert tagger([]) == []
    assert tagger("\ud83d we give up").mwes[0].spans == ((5, 9), (10, 12))


def test_a_stream_gives_results_before_it_ends():
    sentences = mwebench.load().stream(itertools.repeat("We give up. "))
    assert [one.start for one in itertools.islice(sentences, 3)] == [0, 12, 24]


def test_a_neural_model_finds_in_text_what_predict_finds_in_words(cli):
    model = ROOT / "tests" / "released" / "0.2.0" / "models" / "linker"
    plain = re.sub(r"(?m)^(\d+\t\w+)\t.*", r"\1" + "\t_" * 9, tiny.cupt(60, 1))
    cli("predict", model, write("plain.cupt", plain), "-o", "predicted.cupt")
    texts = [" ".join(word["form"] for word in sentence) for sentence in conllu.parse(plain)]
    found = [one.mwes for one in mwebench.load(model)(texts)]
    assert sum(map(len, found)) > 10
    assert mwebench.score(found, gold="predicted.cupt").f1 == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mwebench.load("nowhere"), "not a model folder"),
        (lambda: mwebench.load("ga"), "mwebench run linker .* model="),
        (lambda: mwebench.load(3), "model cannot be"),
        (lambda: mwebench.load(lang="EN,GA"), "Give lang= once"),
        (lambda: mwebench.load()(b"bytes"), "cannot be tagged"),
        (lambda: mwebench.load()(["a text", None]), "cannot be tagged"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(
    ("mwe", "text", "expected"),
    [
        ("spill the beans", "Stop Spilling the beans", True),
        ("paraíso fiscal", "os paraisos fiscais", True),
        ("give up", "giving up", True),
        ("cold feet", "The company fell.", False),
        ("big fish", "a big fine", False),
        ("hot potato", "a hot pot", False),
    ],
)
def test_words_that_only_start_alike_are_not_the_expression(mwe, text, expected):
    assert occurs(mwe, text) is expected


def test_idiomaticity_answers_in_words(cli):
    rows = [f"{at},hot potato,a hot potato {at},{int(at < 3)}" for at in range(1, 21)]
    write("train.csv", "\n".join(["ID,MWE,Target,Label", *rows]))
    cli(
        "run",
        "most-frequent",
        "--train",
        "train.csv",
        "--dev",
        write("dev.csv", tiny.sheet(9, 0)),
        "--out",
        "run",
    )
    write("uses.csv", "MWE,Target\nhot potato,Two hot potatoes.\ncold feet,The company fell.\n")
    result = cli("predict", "run", "uses.csv")
    found, lost = csv.DictReader(io.StringIO(result.stdout))
    assert (found["Label"], found["Answer"]) == ("0", "idiomatic")
    assert float(found["Confidence"]) == pytest.approx(1 - float(found["Probability"]))
    assert list(lost.values())[2:] == ["", "", "not found", ""]
    assert "ID 2" in result.stderr
    model = mwebench.load("run")
    answer = ("idiomatic", pytest.approx(float(found["Confidence"])))
    assert model("hot potato", "Two hot potatoes.") == answer
    uses = [("cold feet", "The company fell."), Use("7", "EN", "hot potato", "a hot potato")]
    assert model(uses) == [(None, None), answer]
    with pytest.raises(InputError, match="expression and its sentence"):
        model("Two hot potatoes.")
    assert "mwebench predict" in cli.refused("tag", "uses.csv", "--model", "run")


@pytest.mark.parametrize("pipes", [["mwebench"], ["sentencizer", "mwebench"]])
def test_spacy(pipes):
    spacy = pytest.importorskip("spacy")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    resolve_name(project["entry-points"]["spacy_factories"]["mwebench"])
    nlp = spacy.blank("en")
    for name in pipes:
        nlp.add_pipe(name)
    doc, empty, apart = nlp.pipe(["Well.  They give\nit up.", "", "We give. Up we go."])
    assert [(span.text, span.label_) for span in doc.spans["mwes"]] == [("give\nit up", "VPC.full")]
    assert empty._.mwes == apart._.mwes == []
    (mwe,) = spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())._.mwes
    assert [token.text for token in mwe.tokens] == ["give", "up"]
    assert mwe.confidence == nlp(doc.text)._.mwes[0].confidence > 0.5


def test_the_try_it_page():
    pytest.importorskip("streamlit")
    from tests.dashboard import pages

    def ask(text):
        app.text_area[0].set_value(text)
        return pages.text(pages.press(app, "Find the MWEs"))

    app = pages.visit("try_it")
    shown = ask("They <img src=x> give up. We kick the bucket.")
    assert "2 MWEs in 2 sentences" in shown
    assert "kick the bucket|VID|" in shown
    assert "<img" not in "".join(pages.markup(app))
    assert "the limit is 5,000" in ask("a " * 2501)
    assert "some text first" in ask(" ")


@pytest.mark.parametrize("allow_save", ["", "1"])
def test_visitors_download_the_encoder_only_with_allow_save(monkeypatch, allow_save):
    streamlit = pytest.importorskip("streamlit")
    transformers = pytest.importorskip("transformers")
    from mwebench.base.home import offline
    from mwebench_baselines.tagging import models
    from mwebench_dashboard.cli import ALLOW_SAVE
    from tests.dashboard import pages

    asked = []

    def not_cached(*_, local_files_only, **__):
        asked.append("cache" if local_files_only else "hub")
        raise OSError("no such files")

    for loader in (transformers.AutoConfig, transformers.AutoModel, transformers.AutoTokenizer):
        monkeypatch.setattr(loader, "from_pretrained", not_cached)
    monkeypatch.setitem(models.READY, "EN", ROOT / "baselines/mwebench_baselines/ready/en")
    monkeypatch.setenv("MWEBENCH_OFFLINE", "0")
    monkeypatch.setenv(ALLOW_SAVE, allow_save)
    streamlit.cache_resource.clear()
    shown = pages.text(pages.press(pages.visit("try_it"), "Find the MWEs"))
    assert set(asked) == {"hub" if allow_save else "cache"}
    assert ("echo Hello | mwebench tag" in shown) == (not allow_save)
    assert not offline()


def test_the_ready_model_itself(monkeypatch):
    from mwebench_baselines.revisions import cached_revision
    from mwebench_baselines.tagging import models

    monkeypatch.setitem(
        models.READY, "EN", folder := ROOT / "baselines/mwebench_baselines/ready/en"
    )
    if not cached_revision(json.loads((folder / "encoder.json").read_text())["pretrained"]):
        pytest.skip("needs roberta-base in the cache")
    found = mwebench.load("en")("She made a decision and gave up.").mwes
    assert [mwe.text for mwe in found] == ["made ... decision", "gave up"]
