"""Runs a student's Python for runner.js. Each method returns a reply as JSON."""

# ruff: noqa: S102, BLE001 - running a stranger's code, and catching all that it raises, is the job.

import ast
import io
import json
import sys
import time
import traceback
from collections import Counter, deque
from collections.abc import Callable
from types import FrameType, ModuleType
from typing import Any

FILE = "your-code.py"
# A call that takes this long is watched for as long again, to find the loop that never ends.
SUSPECT_SECONDS = 1
# At this depth, Python still notices a recursion before the browser's own stack runs out.
SAFE_DEPTH = 60
RECURSES = "RecursionError: a function calls itself without end."


class Keyboard(io.TextIOBase):
    def readline(self, _: int | None = -1, /) -> str:  # type: ignore[override]
        raise EOFError("A bot has no keyboard. It must work out its answer, and return it.")

    read = readline


class Endless(BaseException):
    """Stops a call that has been watched for long enough."""


class Watch(ast.NodeTransformer):
    """Finds the `while` that never ends. A `for` nearly always does, and is left at its full speed."""

    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self.start = time.monotonic()
        # These loops have begun while the code was watched, so they also end.
        self.entered: set[int] = set()
        self.looping: dict[int, None] = {}

    def visit_While(self, loop: ast.While) -> list[ast.stmt]:
        self.generic_visit(loop)
        enters, loops = (
            ast.parse(f"__watch__.{name}({loop.lineno})", mode="eval").body
            for name in ("enters", "loops")
        )
        for node in (*ast.walk(enters), *ast.walk(loops)):
            ast.copy_location(node, loop.test)
        loop.test = ast.BoolOp(ast.Or(), [loops, loop.test])
        return [ast.Expr(enters), loop]

    def enters(self, line: int) -> None:
        if time.monotonic() - self.start > SUSPECT_SECONDS:
            self.entered.add(line)

    def loops(self, line: int) -> None:
        seconds = time.monotonic() - self.start
        if seconds > SUSPECT_SECONDS:
            self.looping[line] = None
        if seconds > 2 * SUSPECT_SECONDS:
            raise Endless(
                next((it for it in reversed(self.looping) if it not in self.entered), None)
            )


class Printed(io.TextIOBase):
    """Keeps the start of what is printed, and drops the rest."""

    def __init__(self, most: int, tell: Callable[[str], None]) -> None:
        self.text, self.most, self.report = "", most, tell

    def write(self, text: str) -> int:
        if kept := text[: self.most - len(self.text)]:
            self.text += kept
            self.report(kept)
        return len(text)

    def take(self) -> str:
        text, self.text = self.text, ""
        return text


class Bot:
    def __init__(
        self, starter: str, most_printed: int, work_seconds: float, tell: Callable[[str], None]
    ) -> None:
        self.starter = sys.modules["starter"] = ModuleType("starter")
        # The code sees what stands above it in a downloaded file.
        exec(starter.partition("\ndef decide(")[0], vars(self.starter))
        self.scope: dict[str, Any] = vars(self.starter) | {"decide": None}
        self.printed, self.work_seconds = Printed(most_printed, tell), work_seconds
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

    def trace(self, code: str, call: str) -> str:
        lines: list[int] = []

        def note(frame: FrameType, event: str, _: object) -> Any:
            if event == "return" and frame.f_code.co_filename == FILE:
                lines.append(frame.f_lineno)
            return note

        def traced() -> dict[str, object]:
            answer = self.make(*json.loads(call))
            # A function that runs off its end has no line to blame, even if its last has a `return`.
            is_return = answer != "None" or code.split("\n")[lines[-1] - 1].split()[0] == "return"
            return {"results": [(answer, "")], "line": lines[-1] if is_return else None}

        sys.settrace(note)
        try:
            return json.dumps(self.caught(traced))
        finally:
            sys.settrace(None)

    def diagnose(self, code: str, calls: str, has_hung: bool) -> str:
        results: list[tuple[str, str]] = []
        watch = self.scope["__watch__"] = Watch()

        def watched() -> dict[str, object]:
            probed = compile(ast.fix_missing_locations(watch.visit(ast.parse(code))), FILE, "exec")
            if not has_hung:
                sys.setrecursionlimit(SAFE_DEPTH)
            try:
                exec(probed, self.scope)
                for call in json.loads(calls):
                    self.printed.take()
                    results.append(("", ""))
                    watch.restart()
                    self.make(*call)
            except Endless as endless:
                return {"line": endless.args[0]}
            return {}

        found = self.caught(watched)
        # Any other error is not the one that is looked for.
        if not found.get("line") or not str(found.get("fault", RECURSES)).startswith(RECURSES):
            return "{}"
        return json.dumps(
            found | ({"results": [*results[1:], ("", self.printed.take())]} if results else {})
        )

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
        sys.stdin = Keyboard()
        try:
            return work()
        except BaseException as error:
            if isinstance(error, SyntaxError) and error.filename == FILE:
                return {"fault": f"{type(error).__name__}: {error.msg}", "line": error.lineno}
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == FILE]
            if isinstance(error, RecursionError) and lines:
                # The stack may run out in any helper that the recursion calls.
                return {"fault": RECURSES, "line": Counter(lines).most_common(1)[0][0]}
            words = traceback.format_exception(error)[-1].strip()
            return {"fault": words, "line": lines[-1] if lines else None}
