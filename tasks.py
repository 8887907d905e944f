"""Build, test and check skewlab on any system: `python tasks.py site`. `make site` does the same.

It needs only Python, and installs all else into .venv/.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
# Every version in constraints.txt has wheels for these Pythons, on Linux, macOS and Windows.
OLDEST, NEWEST = (3, 11), (3, 14)
MIRROR = ROOT.parent / "shared" / "data"
MADE_BY_A_RENDER = ["_site", "_freeze", "generated", ".skewlab", ".quarto"]
# Each task's tests, by their markers.
TESTS = {
    "test": "not (slow or render or site or wheel)",
    "test-slow": "(slow or render) and not (site or wheel)",
    "check-site": "site and not findings",
    "check-findings": "findings",
    "check-wheel": "wheel",
}
ON_ALL_CORES = ["-n", "auto", "--dist", "loadfile"]
BENCHMARKS = {"bench": "benchmarks", "accuracy": "benchmarks.accuracy"}
OTHER_TASKS = ["site", "setup", "lint", "check-lowest", "clean", *BENCHMARKS]


def main(task: str = "", *arguments: str) -> None:
    if task not in (*TESTS, *OTHER_TASKS):
        sys.exit(f"Name a task: {', '.join([*OTHER_TASKS, *TESTS])}.")
    if task == "clean":
        for name in MADE_BY_A_RENDER:
            shutil.rmtree(ROOT / name, ignore_errors=True)
        return

    install(ENVIRONMENT, "constraints.txt")
    if task == "lint":
        run("ruff", "check", ".")
        run("ruff", "format", "--check", ".")
        run("mypy")
        return

    run("python", "tools/mirror_data.py", str(MIRROR))
    if task != "test":
        run("python", "tools/install_quarto.py")
    if task == "site":
        run("quarto", "render", *arguments)
    elif task in TESTS:
        in_parallel = ON_ALL_CORES if task.startswith("test") else []
        run("pytest", "-m", TESTS[task], *in_parallel, *arguments)
    elif task == "check-lowest":
        check_lowest(*arguments)
    elif task in BENCHMARKS:
        pip_install(ENVIRONMENT, "constraints.txt", ".[accuracy]")
        run("python", "-m", BENCHMARKS[task], *arguments)


def check_lowest(*arguments: str) -> None:
    """Left out: this repository's own book, and stored trees, which grow otherwise there."""
    lowest = ENVIRONMENT / "lowest"
    install(lowest, "constraints-lowest.txt")
    chosen = ["-m", "not (render or site or wheel)", "--ignore", "tests/test_studies.py"]
    chosen += ["-k", "not (stored_ones and (forest or tree))"]
    run("pytest", *chosen, *ON_ALL_CORES, *arguments, environment=lowest)


def install(environment: Path, constraints: str) -> None:
    """Unless it has been done since the list of libraries last changed."""
    lists = (ROOT / "pyproject.toml").read_bytes() + (ROOT / constraints).read_bytes()
    wanted, stamp = hashlib.sha256(lists).hexdigest(), environment / "installed"
    if stamp.exists() and stamp.read_text("utf-8") == wanted:
        return
    check_python(sys.version_info[:2])
    if not stamp.exists():
        venv.create(environment, with_pip=True, clear=True, symlinks=os.name != "nt")
    print(f"Installing skewlab and its libraries into {environment.relative_to(ROOT)}", flush=True)
    pip_install(environment, constraints, ".[dev]")
    stamp.write_text(wanted, "utf-8")


def check_python(version: tuple[int, int]) -> None:
    if not OLDEST <= version <= NEWEST:
        oldest, newest, own = (f"{major}.{minor}" for major, minor in (OLDEST, NEWEST, version))
        sys.exit(
            f"The book's pinned libraries need Python {oldest} to {newest}, and this is {own}. "
            f"Install {newest}, and run `python{newest} tasks.py site` "
            f"(on Windows, `py -{newest} tasks.py site`)."
        )


def pip_install(environment: Path, constraints: str, project: str) -> None:
    """From wheels alone, so that nothing is ever compiled."""
    options = ["--quiet", "--only-binary", ":all:", "--constraint", constraints]
    run("python", "-m", "pip", "install", *options, "--editable", project, environment=environment)


def run(program: str, *arguments: str, environment: Path = ENVIRONMENT) -> None:
    """As if the environment were activated. A failure ends this script with the same status."""
    scripts = sysconfig.get_path("scripts", "venv", {"base": str(environment)})
    path = scripts + os.pathsep + os.environ.get("PATH", "")
    python = shutil.which("python", path=scripts) or ""
    variables = {"PATH": path, "VIRTUAL_ENV": str(environment), "QUARTO_PYTHON": python}
    command = [shutil.which(program, path=path) or program, *arguments]
    status = subprocess.run(command, cwd=ROOT, env={**os.environ, **variables}).returncode
    if status != 0:
        sys.exit(status)


if __name__ == "__main__":
    main(*sys.argv[1:])
