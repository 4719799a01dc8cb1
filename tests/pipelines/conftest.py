from contextlib import nullcontext

import pytest
from click.testing import CliRunner

from converters.reading.indexing import index
from pipelines.cli import main, running
from pipelines.execution.worker import InlineRunner
from tests.support.commands import write_source


@pytest.fixture
def snvc(monkeypatch):
    """The command line, in this process and with units of four items."""

    monkeypatch.setattr(running, "runner_for", lambda *_, **__: nullcontext(InlineRunner()))
    monkeypatch.setattr(index, "UNIT_COST", 4)

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert status in (None, result.exit_code), result.output
        return result.output

    return run


@pytest.fixture
def data(tmp_path):
    """A data root with two sources, `pets` and `farm`, of 16 and 4 images."""
    write_source(tmp_path / "data/pets", 16)
    write_source(tmp_path / "data/farm", 4)
    return tmp_path / "data"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"
