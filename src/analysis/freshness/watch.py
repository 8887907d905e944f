"""Noting what this process depends on, as it happens, through Python's audit events (PEP 578)."""

import json
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from types import FrameType
from typing import Any

from analysis.files import OWN_FOLDER
from analysis.freshness.code import code_needs, is_installed
from analysis.freshness.needs import Need, state

_BEYOND_SIGHT = {
    "socket.connect": "it uses the network",
    "socket.getaddrinfo": "it uses the network",
    "os.system": "it runs a command",
    "os.forkpty": "it runs a command",
    "os.fork": "it starts a process",
    "skewlab.unavailable": "a download is missing",
}
# The cache, and the passing files of Quarto and of joblib.
_SCRATCH = re.compile(rf"[/\\]({re.escape(OWN_FOLDER)}\b|\.quarto\b|joblib_memmapping_folder_)")
_IMPORTING = re.compile(r"importlib(\._bootstrap>|[/\\_]metadata)")
_EVENTS = {
    "open",
    "exec",
    "os.rename",
    "os.listdir",
    "os.scandir",
    "subprocess.Popen",
    *_BEYOND_SIGHT,
}


class _Thread(threading.local):
    paused = False


class Watch:
    """The needs so far, each in the state that it had when it was first met."""

    def __init__(self) -> None:
        self.needs: dict[Need, str] = {}
        self.record: Path | None = None
        self.on_write: Callable[[str], None] = lambda path: None
        self.started = False
        self._made: set[str] = set()
        self._listeners: list[set[Need]] = []
        self._thread = _Thread()

    def start(self) -> None:
        """For the life of the process: Python cannot remove an audit hook."""
        if self.started:
            return
        self.started = True
        is_installed("")
        sys.addaudithook(self._audit)
        variables = type(os.environ)
        look_up = variables.__getitem__

        # Python raises no event for asking whether a file exists, or for reading a variable.
        def watched(ask: Any) -> Any:
            @wraps(ask)
            def asking(path: Any, *arguments: Any, **keywords: Any) -> Any:
                self._touched("path", path)
                return ask(path, *arguments, **keywords)

            for abilities in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
                abilities |= {asking} if ask in abilities else set()
            return asking

        def watched_variable(environment: Any, name: Any) -> Any:
            if isinstance(name, str) and (name.startswith("SKEWLAB_") or _asked_by_author()):
                self.need(Need("variable", name))
            return look_up(environment, name)

        os.stat, os.lstat, os.access = map(watched, (os.stat, os.lstat, os.access))
        variables.__getitem__ = watched_variable  # type: ignore[method-assign]
        for module in list(sys.modules.values()):
            file = getattr(module, "__dict__", {}).get("__file__")
            if isinstance(file, str) and not is_installed(file):
                self.need(Need("file", os.path.abspath(file)))

    def need(self, need: Need, was: str | None = None) -> None:
        if not self.started or self._thread.paused:
            return
        for listener in self._listeners:
            listener.add(need)
        if need not in self.needs:
            with self.paused():
                self.needs[need] = state(need) if was is None else was
                if need.kind == "wrote":
                    self.on_write(need.name)
                elif self.record:
                    with self.record.open("a", encoding="utf-8") as file:
                        print(json.dumps([*need, self.needs[need]]), file=file)

    def adopt(self, needs: Mapping[Need, str]) -> None:
        """Take on the needs of a result that was computed at another time or in another process."""
        for need, was in needs.items():
            self.need(need, was)

    def pause(self, paused: bool) -> None:
        self._thread.paused = paused

    @contextmanager
    def paused(self) -> Iterator[None]:
        before, self._thread.paused = self._thread.paused, True
        try:
            yield
        finally:
            self.pause(before)

    @contextmanager
    def listening(self) -> Iterator[set[Need]]:
        """Gathers the needs that are met inside the block, new or not."""
        self._listeners.append(set())
        try:
            yield self._listeners[-1]
        finally:
            self._listeners.pop()

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or self._thread.paused:
            return
        if event == "exec":
            self._ran(arguments[0], sys._getframe().f_back)
        elif event == "open":
            path, _, flags = arguments
            if flags & (os.O_WRONLY | os.O_RDWR):
                self._touched("wrote", path, anew=bool(flags & (os.O_TRUNC | os.O_EXCL)))
            if not flags & os.O_WRONLY:
                self._touched("file", path)
        elif event == "os.rename":
            self._touched("wrote", arguments[1])
        elif event in ("os.listdir", "os.scandir"):
            self._touched("folder", arguments[0] or ".")
        elif event != "subprocess.Popen":
            self.need(Need("unknown", _BEYOND_SIGHT[event]))
        elif _asked_by_author():  # Libraries run commands too, to learn about the machine.
            self.need(Need("unknown", _BEYOND_SIGHT["os.system"]))

    def _ran(self, code: Any, caller: FrameType | None) -> None:
        name = getattr(code, "co_filename", "<frozen ")
        if name.startswith("<"):  # Of the code that is made from text, only inline expressions.
            if caller is None or caller.f_code.co_name != "user_expressions":
                return
        elif is_installed(name):
            return
        with self.paused():
            needs = [Need("file", os.path.abspath(name))] if os.path.isfile(name) else []
            needs += code_needs(code)
        for need in needs:
            self.need(need)

    def _touched(self, kind: str, path: Any, anew: bool = False) -> None:
        if self._thread.paused or not isinstance(path, str | bytes | os.PathLike):
            return
        name = os.path.abspath(os.fsdecode(path))
        ours = _SCRATCH.search(name) or name in self._made
        fixed = is_installed(name + os.sep) or (name + os.sep).startswith(("/proc/", "/sys/"))
        if not ours and not fixed and not _while_importing():
            self.need(Need(kind, name))
            self._made |= {name} if anew else set()


def _callers() -> Iterator[str]:
    frame: FrameType | None = sys._getframe()
    while frame := frame and frame.f_back:
        yield frame.f_code.co_filename


def _while_importing() -> bool:
    """Whether this is the work of finding a module, or of a library that is being loaded."""
    nearest = (name for name in _callers() if _IMPORTING.search(name) or not is_installed(name))
    return is_installed(next(nearest, ""))


def _asked_by_author() -> bool:
    relays = (
        "<frozen ",
        __file__,
        os.__file__,
        os.path.join(os.path.dirname(os.__file__), "subprocess.py"),
    )
    return not is_installed(next((n for n in _callers() if not n.startswith(relays)), "<frozen "))


WATCH = Watch()
