"""Finds the Lark grammars that ship with the package."""

from pathlib import Path


def read_grammar(name: str) -> str:
    """The text of `grammars/<name>.lark`, which a wheel has inside the package and a checkout beside it."""
    package = Path(__file__).parent.parent
    folder = package / "grammars" if (package / "grammars").is_dir() else package.parent / "grammars"
    return (folder / f"{name}.lark").read_text(encoding="utf-8")
