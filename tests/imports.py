"""What a piece of Python imports, however it is spelled."""

import ast

IMPORTERS = ("import_module", "__import__")


def imported(source, package="analysis"):
    """Dotted names. A module chosen at run time gives its fixed start, or "?" if it has none."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = package.rsplit(".", node.level - 1)[:1] if node.level else []
            yield from (".".join(filter(None, [*start, node.module, a.name])) for a in node.names)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(IMPORTERS):
            name = node.args[0]
            name = name.values[0] if isinstance(name, ast.JoinedStr) else name
            yield name.value if isinstance(name, ast.Constant) else "?"
