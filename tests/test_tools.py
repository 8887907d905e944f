"""The scripts that set up a clone."""

import runpy
import subprocess

import pytest

from tests.support import ROOT


def test_a_conda_without_quarto_leads_on_to_pip_and_then_to_advice(tmp_path, monkeypatch):
    commands = []

    def run(command, check=False, **_):
        commands.append(command)
        if check:
            raise subprocess.CalledProcessError(1, command)

    monkeypatch.setattr("sys.prefix", str(tmp_path))
    monkeypatch.setattr("shutil.which", lambda name: name if name == "conda" else None)
    monkeypatch.setattr("subprocess.run", run)
    with pytest.raises(SystemExit, match=r"Get .* or newer"):
        runpy.run_path(str(ROOT / "tools/install_quarto.py"), run_name="__main__")
    assert commands[0][0] == "conda" and commands[1][-1].startswith("quarto-cli==")
