import json
import os

import pytest
from click.testing import CliRunner

from mwebench.cli.main import cli as group
from tests.helpers import DATA

os.environ["HF_HUB_OFFLINE"] = "1"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own empty home and working folder, and no network."""
    monkeypatch.setenv("MWEBENCH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("MWEBENCH_OFFLINE", "1")
    for name in ("MWEBENCH_DB", "MWEBENCH_MIRROR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


class Cli:
    def __call__(self, *arguments, status=0):
        result = CliRunner().invoke(group, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, *arguments):
        return json.loads(self(*arguments, "--format", "json").stdout)

    def refused(self, *arguments):
        result = self(*arguments, status=1)
        assert "Error" in result.stderr
        return result.stderr


@pytest.fixture
def cli():
    return Cli()


@pytest.fixture(scope="session")
def imported_data(tmp_path_factory):
    if not DATA.is_dir():
        pytest.skip("needs the real corpora in ../shared/data")
    folder = tmp_path_factory.mktemp("data")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MWEBENCH_HOME", str(folder))
        Cli()("data", "add", DATA)
    return folder / "data"


@pytest.fixture
def real(home, imported_data):
    """The home has the real corpora."""
    home.mkdir(exist_ok=True)
    (home / "data").symlink_to(imported_data)


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    from tests import tiny

    return tiny.save_model(tmp_path_factory.mktemp("models") / "tiny-bert")
