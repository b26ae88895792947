"""For each language, how it names, binds and changes things."""

from importlib import import_module

from haft.syntax.languages import LANGUAGES
from haft.syntax.uses.dialect import Dialect


def dialect_of(language: str) -> Dialect:
    """Each module here has the name of the one that holds its languages' tables."""
    module, _, _ = LANGUAGES[language].tables[0].partition(".")
    dialect: Dialect = import_module(f"{__name__}.{module}").DIALECT
    return dialect
