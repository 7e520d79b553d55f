"""Compiles each source of a JSON array without running it, and prints an array of faults or nulls."""

import ast
import json
import symtable
import sys
import warnings


def fault(code):
    try:
        compile(code, "tool", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        reason = getattr(error, "msg", None) or str(error) or "it is nested too deeply"
        version = "%d.%d" % sys.version_info[:2]
        return {"error": "is not valid Python %s: %s" % (version, reason), "line": getattr(error, "lineno", None)}
    for symbol in symtable.symtable(code, "tool", "exec").get_symbols():
        if symbol.get_name() == "handler" and (symbol.is_assigned() or symbol.is_imported()):
            return None
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.alias) and node.name == "*" or isinstance(node, ast.Global) and "handler" in node.names:
            return None
    return {"error": "defines no function named handler at its top level", "line": 1}


warnings.simplefilter("ignore")
print(json.dumps([fault(code) for code in json.loads(sys.stdin.buffer.read())]))
