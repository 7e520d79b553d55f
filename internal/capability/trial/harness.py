"""Runs one tool's handler. The job comes as JSON on standard input, and the outcome goes to standard output."""

import contextlib
import copy
import functools
import importlib
import inspect
import json
import linecache
import os
import sys
import traceback
import types

MEMORY_LIMIT = 2 << 30
FILE_SIZE_LIMIT = 64 << 20


class Failure(Exception):
    """A fault that needs no traceback."""


def limit_resources():
    try:
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (FILE_SIZE_LIMIT, FILE_SIZE_LIMIT))
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    except (ImportError, ValueError, OSError):
        pass  # Windows has no such limits, and a lower one may be set already


class StandIn:
    """Takes the place of a class in a module that is not installed."""

    def __init__(self, *args, **kwargs):
        pass

    def __enter__(self):
        return self

    def __exit__(self, *error):
        return False

    async def __aenter__(self):
        return self

    async def __aexit__(self, *error):
        return False


def find_module(name, stand_ins):
    """Imports a module, or makes an empty one: the host's libraries need not be installed here."""
    try:
        return importlib.import_module(name)
    except ImportError:
        module = sys.modules[name] = types.ModuleType(name)
        module.__path__ = []
        stand_ins.append(module)
        parent, _, child = name.rpartition(".")
        if parent:
            setattr(find_module(parent, stand_ins), child, module)
        return module


def has_member(owner, name):
    """Looks for an attribute, or for a submodule that nothing has imported yet, as in urllib.request."""
    if not hasattr(owner, name) and isinstance(owner, types.ModuleType):
        with contextlib.suppress(ImportError):
            importlib.import_module(owner.__name__ + "." + name)
    return hasattr(owner, name)


def replacement_for(fixture):
    def call(*args, **kwargs):
        return copy.deepcopy(fixture.get("result"))

    async def call_async(*args, **kwargs):
        return call()

    return call_async if fixture.get("async") else call


def install(fixture, stand_ins):
    parent, owner = None, find_module(fixture["module"], stand_ins)
    *path, last = fixture["attribute"].split(".")
    for name in path + [last]:
        if not has_member(owner, name):
            if owner not in stand_ins:
                raise Failure("the fixture's module %s has no attribute %s" % (fixture["module"], fixture["attribute"]))
            stand_ins.append(type(name, (StandIn,), {}))
            setattr(owner, name, stand_ins[-1])
        grandparent, parent, owner = parent, owner, getattr(owner, name)
    replacement = replacement_for(fixture)
    if isinstance(parent, type):
        replacement = staticmethod(replacement)
    try:
        setattr(parent, last, replacement)
    except TypeError:  # a built-in class, such as datetime, can only be subclassed
        setattr(grandparent, path[-1], type(path[-1], (parent,), {last: replacement}))


def call_with(handler, parameters, values):
    positional = [values.pop(p.name, p.default) for p in parameters if p.kind is p.POSITIONAL_ONLY]
    return handler(*positional, **values)


def call_handler(handler, job):
    """Calls by name if the handler's parameters are the tool's, and else as handler(args, variables)."""
    arguments, variables = job["input"], job["variables"]
    context = dict(variables, variables=variables)
    session = {"variables": variables, "context": context, "ctx": context}
    known = set(job["parameters"]) | set(arguments)
    parameters = inspect.signature(handler).parameters.values()
    named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    takes_rest = any(p.kind is p.VAR_KEYWORD for p in parameters)

    if named and named[0].name not in known and named[0].name not in session:
        rest = [p for p in named[1:] if p.name in session or p.default is p.empty or (p is named[1] and p.default is None)]
        return call_with(functools.partial(handler, arguments), named[1:], {p.name: session.get(p.name, variables) for p in rest})
    keywords = dict(arguments) if takes_rest else {}
    for p in named:
        if p.name in arguments:
            keywords[p.name] = arguments[p.name]
        elif p.name in session and p.name not in known:
            keywords[p.name] = session[p.name]
        elif p.default is p.empty:
            keywords[p.name] = None
    return call_with(handler, named, keywords)


async def wait_for(awaitable):
    return await awaitable


def run(job):
    stand_ins = []
    for fixture in job["dependencies"]:
        install(fixture, stand_ins)
    linecache.cache[job["file"]] = (0, None, job["code"].splitlines(True), job["file"])
    tool = sys.modules["tool"] = types.ModuleType("tool")
    tool.variables = job["variables"]
    exec(compile(job["code"], job["file"], "exec"), tool.__dict__)
    if not callable(getattr(tool, "handler", None)):
        raise Failure("the code defines no function named handler")
    result = call_handler(tool.handler, job)
    if inspect.isawaitable(result):
        import asyncio  # slow to load, and seldom needed

        return asyncio.run(wait_for(result))
    return result


def describe(error, file):
    """Words an exception, with the last line of the tool's own code that it passed."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    if isinstance(error, SyntaxError) and error.filename == file:
        lines = [error.lineno]
    text = str(error) if isinstance(error, Failure) else "%s: %s" % (type(error).__name__, error)
    return {"error": text, "line": lines[-1] if lines else None}


def main():
    job = json.loads(sys.stdin.buffer.read())
    # The tool may print, and a fixture may replace any function, so take what the answer needs now.
    answer, encode, leave = os.fdopen(os.dup(1), "w"), json.JSONEncoder(allow_nan=False).encode, os._exit
    os.dup2(2, 1)
    for name in set(os.environ) - {"SYSTEMROOT"}:  # what bubblewrap and Python set for themselves
        del os.environ[name]
    limit_resources()
    try:
        result = run(job)
        try:
            outcome = encode({"result": result})
        except (TypeError, ValueError) as error:
            raise Failure("the result is not JSON: %s" % error) from None
    except BaseException as error:
        outcome = encode(describe(error, job["file"]))
    answer.write(outcome)
    answer.flush()
    sys.__stdout__.flush()
    leave(0)  # a thread that the tool left running must not hold the test up


main()
