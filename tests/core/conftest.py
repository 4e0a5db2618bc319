from types import SimpleNamespace

import pytest

from protolab.cli import main


@pytest.fixture
def protolab(capsys):
    """Runs the command in this process, and gives its status and output."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err)

    return run
