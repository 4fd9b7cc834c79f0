import json

import matplotlib
import pytest

from spare.cli import main

matplotlib.use("Agg")


@pytest.fixture
def cli(capsys):
    """Runs a command and returns its JSON, or with `fails=True` its one line of error."""

    def run(*arguments, fails=False):
        try:
            status = main([*map(str, arguments), "--json"])
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        assert status == (2 if fails else 0), err
        if not fails:
            return json.loads(out)
        assert len(err.splitlines()) == 1
        return err

    return run
