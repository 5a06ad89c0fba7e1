import pytest

from tests import tiny
from tests.conftest import Cli


@pytest.fixture(scope="session")
def lexicon(tmp_path_factory):
    """An English model that knows "take ... walk", "give ... up" and "kick the bucket"."""
    folder = tmp_path_factory.mktemp("lexicon")
    (folder / "train.cupt").write_text(tiny.cupt(200, 0))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MWEBENCH_HOME", str(folder / "home"))
        Cli()(
            "run",
            "lexicon",
            "--train",
            folder / "train.cupt",
            "--lang",
            "EN",
            "--out",
            folder / "run",
        )
    return folder / "run"


@pytest.fixture
def ready(lexicon, monkeypatch):
    """That model stands in for the ready one, whose encoder would have to be downloaded."""
    from mwebench_baselines.tagging import models

    monkeypatch.setitem(models.READY, "EN", lexicon)
