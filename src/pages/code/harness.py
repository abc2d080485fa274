"""Runs a student's Python for runner.js. Each method returns a reply as JSON."""

# ruff: noqa: S102, BLE001 - running a stranger's code, and catching all that it raises, is the job.

import ast
import io
import json
import sys
import time
import traceback
from collections import deque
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

    def take(self) -> str:
        text, self.text = self.text, ""
        return text


class Bot:
    def __init__(self, starter: str, most_printed: int, work_seconds: float) -> None:
        self.starter = sys.modules["starter"] = ModuleType("starter")
        # The code sees what stands above it in a downloaded file.
        exec(starter.partition("\ndef decide(")[0], vars(self.starter))
        self.scope: dict[str, Any] = vars(self.starter) | {"decide": None}
        self.printed, self.work_seconds = Printed(most_printed), work_seconds
        self.queue: deque[list[Any]] = deque()
        # By lane, these are the notes of the hand in play, and the last showdown.
        self.notes: dict[int, dict[object, object]] = {}
        self.last: dict[int, object] = {}

    def load(self, code: str, is_new: bool) -> str:
        def define() -> dict[str, object]:
            for node in ast.parse(code, FILE).body:
                if isinstance(node, ast.ImportFrom) and node.module == "__future__":
                    words = "Leave out this import, which would fail in a downloaded file."
                    return {"fault": words, "line": node.lineno}
            if is_new:
                exec(compile(code, FILE, "exec"), self.scope)
            is_defined = callable(self.scope["decide"])
            return {} if is_defined else {"fault": "There is no function called decide."}

        self.queue.clear()
        self.last.clear()
        return json.dumps(self.caught(define) | {"printed": self.printed.take()})

    def work(self, calls: str) -> str:
        results: list[tuple[str, str]] = []

        def call_for_a_while() -> dict[str, object]:
            end = time.monotonic() + self.work_seconds
            while self.queue and (not results or time.monotonic() < end):
                results.append((self.make(*self.queue.popleft()), self.printed.take()))
            return {}

        self.queue += json.loads(calls)
        if failure := self.caught(call_for_a_while):
            results.append(("", self.printed.take()))
        return json.dumps(failure | {"results": results})

    def trace(self, call: str) -> str:
        lines: list[int] = []

        def note(frame: FrameType, event: str, _: object) -> Any:
            if event == "return" and frame.f_code.co_filename == FILE:
                lines.append(frame.f_lineno)
            return note

        def traced() -> dict[str, object]:
            return {"results": [(self.make(*json.loads(call)), "")], "line": lines[-1]}

        sys.settrace(note)
        try:
            return json.dumps(self.caught(traced))
        finally:
            sys.settrace(None)

    def make(self, name: str, lane: int, given: Any) -> str:
        """Makes one call, which is given a list of numbers, or else a hand."""
        if isinstance(given, list):
            return str(self.scope["decide"](*given))
        given["bids"] = [self.starter.Bid(**bid) for bid in given["bids"]]
        # Before a hand's second bid, decide has not been called in it.
        if name == "decide" and len(given["bids"]) < 2:
            self.notes[lane] = {}
        hand = self.starter.Hand(**given, notes=self.notes.get(lane, {}))
        if name == "decide":
            return str(self.scope["decide"](hand, self.last.get(lane) or self.starter.Hand()))
        self.last[lane] = hand
        if callable(learn := self.scope.get("learn")):
            learn(hand)
        return ""

    def caught(self, work: Callable[[], dict[str, object]]) -> dict[str, object]:
        sys.stdout = sys.stderr = self.printed
        try:
            return work()
        except SyntaxError as error:
            return {"fault": f"{type(error).__name__}: {error.msg}", "line": error.lineno}
        except BaseException as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == FILE]
            words = traceback.format_exception(error)[-1].strip()
            return {"fault": words, "line": lines[-1] if lines else None}
