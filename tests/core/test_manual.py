import re
import shlex
from pathlib import Path

MANUAL = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, flags=re.DOTALL)


def test_every_example_in_the_manual_runs(protolab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scripts, commands = blocks("python"), "".join(blocks("sh")).splitlines()
    assert scripts
    assert commands
    exec("\n".join(scripts), {})
    for command in commands:
        run = protolab(*shlex.split(command)[1:])
        assert (run.status, "Error" in run.err) == (0, False), command  # stderr also has remarks
