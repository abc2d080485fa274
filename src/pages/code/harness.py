"""Runs a student's Python for runner.js. Each method returns a reply as JSON."""

# ruff: noqa: S102, BLE001 - running a stranger's code, and catching all that it raises, is the job.

import io
import json
import sys
import traceback
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import Any

FILE = "your-code.py"


class Printed(io.TextIOBase):
    """Keeps the start of what is printed, and drops the rest."""

    def __init__(self, most: int) -> None:
        self.text, self.most = "", most

    def write(self, text: str) -> int:
        self.text += text[: self.most - len(self.text)]
        return len(text)


class Bot:
    def __init__(self, starter: str, most_printed: int) -> None:
        self.starter = sys.modules["starter"] = ModuleType("starter")
        exec(starter, vars(self.starter))
        self.most_printed = most_printed
        self.deciders: list[Callable[..., object]] = []

    def load(self, code: str, copies: int) -> str:
        def work() -> dict[str, object]:
            for _ in range(copies):
                # The code sees what it would see in the downloaded file.
                scope = vars(self.starter) | {"decide": None}
                exec(compile(code, FILE, "exec"), scope)
                if not callable(scope["decide"]):
                    return {"fault": "There is no function called decide."}
                self.deciders.append(scope["decide"])
            return {}

        return self.reply(work)

    def ask(self, copy: int, given: str) -> str:
        return self.reply(lambda: {"answer": self.answer(copy, given)})

    def trace(self, given: str) -> str:
        """As ask, with the line that returned."""
        lines: list[int] = []

        def note(frame: FrameType, event: str, _: object) -> Any:
            if event == "return" and frame.f_code.co_filename == FILE:
                lines.append(frame.f_lineno)
            return note

        sys.settrace(note)
        try:
            return self.reply(lambda: {"answer": self.answer(0, given), "line": lines[-1]})
        finally:
            sys.settrace(None)

    def answer(self, copy: int, given: str) -> str:
        def make(fields: dict[str, object]) -> object:
            return (self.starter.Bid if "who" in fields else self.starter.Hand)(**fields)

        return str(self.deciders[copy](*json.loads(given, object_hook=make)))

    def reply(self, work: Callable[[], dict[str, object]]) -> str:
        printed = Printed(self.most_printed)
        sys.stdout = sys.stderr = printed
        try:
            reply = work()
        except SyntaxError as error:
            reply = {"fault": f"{type(error).__name__}: {error.msg}", "line": error.lineno}
        except BaseException as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == FILE]
            words = traceback.format_exception(error)[-1].strip()
            reply = {"fault": words, "line": lines[-1] if lines else None}
        return json.dumps(reply | {"printed": printed.text})
