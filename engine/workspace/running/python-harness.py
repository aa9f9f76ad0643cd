"""Runs a reproduction and its test functions, and reports where it failed and whether the reviewed file took part."""

import __future__

import ast
import asyncio
import importlib.machinery
import inspect
import json
import os
import runpy
import signal
import socket
import sys
import threading
import traceback
import unittest

program, subject, report_path, seconds, must_call, *import_path = sys.argv[1:]
sys.argv[:] = [program]
sys.path[:0] = import_path
report = {"failure": None, "line": None, "called": False, "loaded": False}
left_out = []

# What the sandbox refuses, and what is not installed, is no fault of the code.
NOT_THE_CODE = (ImportError, SyntaxError, PermissionError, ConnectionError, socket.gaierror)
READ_ONLY, NO_NETWORK = 30, (51, 101)
# What a script raises without its input, arguments, variables or files, and then in the statements that needed them.
WANTS_INPUT = (EOFError, SystemExit, LookupError, FileNotFoundError, ValueError)
# Large packages take long to import, and that is no endless loop.
LOAD_SECONDS = 20


class StillRunning(BaseException):
    pass


def watch(frame, event, _):
    code = frame.f_code
    if event == "call" and code.co_filename == subject:
        is_function = code.co_flags & inspect.CO_OPTIMIZED and not code.co_name.endswith(("comp>", "expr>"))
        report["called" if is_function else "loaded"] = True
        if is_function:
            sys.setprofile(None)


def interrupt(*_):
    raise StillRunning("It had not ended in time.")


def load(loader, module, usual=importlib.machinery.SourceFileLoader.exec_module):
    """Leaves out the statements of a script that cannot run here, so that its functions can still be called."""
    if loader.path != subject or must_call != "true":
        return usual(loader, module)
    flags, forgiven = 0, WANTS_INPUT
    statements = ast.parse(loader.get_data(subject), subject).body
    for index, statement in enumerate(statements):
        if index and isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant):
            continue
        code = compile(ast.Module([statement], []), subject, "exec", flags)
        flags |= code.co_flags & __future__.annotations.compiler_flag
        try:
            exec(code, vars(module))
        except forgiven as error:
            print(f"Line {statement.lineno} was left out: {error!r}", file=sys.stderr)
            left_out.append(statement)
            forgiven = (*WANTS_INPUT, NameError)
            # What such a statement called was not called by the program.
            report["called"] = False
            sys.setprofile(watch)


def tests_in(names):
    for name, value in names.items():
        if getattr(value, "__module__", None) != "reproduction":
            continue
        if inspect.isclass(value) and issubclass(value, unittest.TestCase):
            yield from (case.debug for case in unittest.defaultTestLoader.loadTestsFromTestCase(value))
        elif inspect.isclass(value) and name.startswith("Test"):
            yield from (getattr(value(), method) for method in vars(value) if method.startswith("test"))
        elif name.startswith("test") and inspect.isfunction(value):
            yield value


def run():
    signal.alarm(LOAD_SECONDS)
    for test in tests_in(runpy.run_path(program, run_name="reproduction")):
        signal.alarm(int(seconds))
        result = test()
        if inspect.iscoroutine(result):
            asyncio.run(result)


def causes_of(error):
    causes = []
    while error is not None and error not in causes:
        causes.append(error)
        error = error.__cause__ or error.__context__
    return causes


def classify(error, frames):
    files = [frame.filename for frame in frames]
    if any(isinstance(cause, NOT_THE_CODE) for cause in causes_of(error)):
        return "elsewhere"
    if getattr(error, "errno", None) in (READ_ONLY, *NO_NETWORK):
        return "elsewhere"
    if left_out and isinstance(error, NameError):
        return "elsewhere"
    # A task that waits for ever is in no frame.
    if subject in files or isinstance(error, StillRunning):
        return "inside"
    # pytest's own failure is no AssertionError.
    return "check" if isinstance(error, AssertionError) or type(error).__name__ == "Failed" else "elsewhere"


signal.signal(signal.SIGALRM, interrupt)
importlib.machinery.SourceFileLoader.exec_module = load
threading.setprofile(watch)
sys.setprofile(watch)
try:
    run()
except BaseException as error:
    sys.setprofile(None)
    signal.alarm(0)
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename != __file__ and "runpy" not in frame.filename and not frame.filename.startswith("<frozen")
    ]
    report["failure"] = classify(error, frames)
    report["line"] = next((frame.lineno for frame in reversed(frames) if frame.filename == program), None)
    if isinstance(error, StillRunning):
        # Where a loop is caught differs each time, so only the calls that led there are told.
        frames = [frame for frame in frames if frame.filename == program]
    sys.stdout.flush()
    print(*traceback.format_list(frames), *traceback.format_exception_only(type(error), error), sep="", file=sys.stderr)
signal.alarm(0)
with open(report_path, "w") as file:
    json.dump(report, file)
sys.stdout.flush()
# A thread that the code started would keep the run alive.
os._exit(0)
