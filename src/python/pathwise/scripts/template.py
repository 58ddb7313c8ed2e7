"""The code that is copied into the tests of a script's functions. It is a test's, so it has no annotations."""


def import_without_asking(name):
    """Imports a script as far as its first question. Of the rest it takes what is defined without the answers."""
    import ast
    import contextlib
    import importlib.util
    import sys

    if name in sys.modules:
        return sys.modules[name]
    spec = importlib.util.find_spec(name)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    statements = ast.parse(spec.loader.get_source(name)).body
    futures = [each for each in statements if getattr(each, "module", "") == "__future__"]
    words = {each: {getattr(n, "id", getattr(n, "attr", "")) for n in ast.walk(each)} for each in statements}
    needed = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
    asking = {"input", "getpass", "argv", "stdin", "parse_args"}
    named = [each for each in statements if isinstance(each, needed[2:])]
    while more := {each.name for each in named if words[each] & asking} - asking:
        asking |= more
    excused = ()
    for each in statements:
        if words[each] & asking and not isinstance(each, needed):
            excused = (NameError, LookupError, ValueError, ArithmeticError)
        elif not excused or isinstance(each, (*needed, ast.Assign, ast.AnnAssign)):
            with contextlib.suppress(*excused):
                exec(spec.loader.source_to_code(ast.Module([*futures, each], []), spec.origin), vars(module))
    return module
