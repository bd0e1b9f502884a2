"""Digests of the code that a module imports, directly or not. They tell when a stored result is stale.

Comments, docstrings, layout and help texts do not count. `python -m features.code` is the first stage of
dvc.yaml: it writes out/code/STAGE.json, on which that stage depends.
"""

import ast
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from textlapse.storage.folders import digest_of_file, digest_of_json

CHECKOUT = Path(__file__).parents[1]

# What these load on demand, from their own folder. Importing only a part of a package brings none of it.
_ON_DEMAND = {
    "textlapse": "api.py",
    "textlapse.methods": "weights/*.safetensors",
    "features.extractors": "*.py",
    "features.evaluate.suites": "*.py",
}


def digest(*modules: str) -> str:
    """One digest of `digests`."""
    return digest_of_json(digests(*modules))


def digests(*modules: str) -> dict[str, str]:
    """A digest for each of the `files`, by its path in the checkout."""
    return {path.relative_to(CHECKOUT).as_posix(): _digest(path) for path in files(*modules)}


def files(*modules: str) -> list[Path]:
    """The checkout's modules that these can import, even inside a function, and their packages' data."""
    found: set[Path] = set()
    waiting = [path for module in modules for path in _loaded_by(module)]
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += _imports(path) if path.suffix == ".py" else []
    packages = (path.parent for path in found if path.name == "__init__.py" and path.parents[1] != CHECKOUT)
    return sorted([*found, *(path for package in packages for path in _data(package))])


def _data(folder: Path) -> Iterator[Path]:
    for path in folder.glob("[!._]*[!~]"):
        if path.is_file() and path.suffix != ".py":
            yield path
        elif path.is_dir() and not (path / "__init__.py").exists():
            yield from _data(path)


@cache
def _file(module: str) -> Path | None:
    """None for another project's module, and for a name that is no module's."""
    # A file system may ignore case, and the class `Job` is not the module `job`.
    if not module.islower() or not all(part.isidentifier() for part in module.split(".")):
        return None
    path = CHECKOUT.joinpath(*module.split("."))
    return next(filter(Path.is_file, (path / "__init__.py", path.with_suffix(".py"))), None)


def _loaded_by(module: str) -> Iterator[Path]:
    if path := _file(module):
        parts = module.split(".")
        yield from filter(None, (_file(".".join(parts[:end])) for end in range(1, len(parts) + 1)))
        if module in _ON_DEMAND:
            yield from path.parent.glob(_ON_DEMAND[module])


@cache
def _imports(path: Path) -> list[Path]:
    nodes = list(ast.walk(_syntax(path)))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            source = _source(node, path)
            names += [name if _file(name := f"{source}.{alias.name}") else source for alias in node.names]
    used = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
    if "import_module" in used and path != CHECKOUT / "textlapse/__init__.py":
        # A registry holds the names of modules: whole, or within its own package.
        texts = [node.value for node in nodes if isinstance(node, ast.Constant) and type(node.value) is str]
        names += [text for text in texts if "." in text] + [f"{_package(path)}.{text}" for text in texts]
    return [file for name in names for file in _loaded_by(name)]


def _source(node: ast.ImportFrom, path: Path) -> str:
    start = [_package(path, node.level)] if node.level else []
    return ".".join([*start, *filter(None, [node.module])])


def _package(path: Path, level: int = 1) -> str:
    return ".".join(path.relative_to(CHECKOUT).parts[:-level])


@cache
def _digest(path: Path) -> str:
    return digest_of_json(ast.unparse(_syntax(path))) if path.suffix == ".py" else digest_of_file(path)


@cache
def _syntax(path: Path) -> ast.AST:
    """Read once, so that a process keeps to the code that it runs."""
    tree: ast.AST = _WithoutProse().visit(ast.parse(path.read_bytes(), path))
    return tree


class _WithoutProse(ast.NodeTransformer):
    """Removes docstrings, imports for the type checker, and the sentences in `Annotated[...]`."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        return node.orelse if ast.unparse(node.test) == "TYPE_CHECKING" else self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if isinstance(node.value, ast.Name) and node.value.id == "Annotated":
            for part in ast.walk(node):
                if isinstance(part, ast.Constant) and isinstance(part.value, str) and " " in part.value:
                    part.value = ""
        return node


def write_stages(folder: Path) -> None:
    """For each stage's flow, write its `digests` as STAGE.json."""
    folder.mkdir(parents=True, exist_ok=True)
    for flow in CHECKOUT.glob("flows/[!_]*.py"):
        listing = json.dumps(digests(f"flows.{flow.stem}"), indent=2)
        (folder / f"{flow.stem}.json").write_text(listing + "\n")


if __name__ == "__main__":
    write_stages(Path("out/code"))
