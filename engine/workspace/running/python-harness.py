"""Runs a reproduction and its test functions, and reports where it failed and whether the reviewed file took part."""

import asyncio
import inspect
import json
import runpy
import signal
import socket
import sys
import threading
import traceback

program, subject, report_path, seconds, *import_path = sys.argv[1:]
sys.argv[:] = [program]
sys.path[:0] = import_path
report = {"failure": None, "line": None, "called": False, "loaded": False}

# What the sandbox refuses, and what is not installed, is no fault of the code.
NOT_THE_CODE = (ImportError, SyntaxError, PermissionError, ConnectionError, socket.gaierror)
READ_ONLY, NO_NETWORK = 30, (51, 101)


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
    raise StillRunning(f"It had not ended after {seconds} seconds.")


def run():
    names = runpy.run_path(program, run_name="reproduction")
    for name, test in names.items():
        if name.startswith("test") and inspect.isfunction(test) and test.__code__.co_filename == program:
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
    if subject in files:
        return "inside"
    # pytest's own failure is no AssertionError.
    return "check" if isinstance(error, AssertionError) or type(error).__name__ == "Failed" else "elsewhere"


signal.signal(signal.SIGALRM, interrupt)
signal.alarm(int(seconds))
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
