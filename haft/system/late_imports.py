"""Has libraries put off the imports that haft seldom needs. They are a tenth of a short run.

Python makes a module's imports of the names in its `__lazy_modules__` lazy, so each is still loaded at its first use.
The daemon does without this, since an upgrade could replace a file before it is loaded.
"""

import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
lazy from collections.abc import Sequence
lazy from types import ModuleType

_GRAMMARS = ("c", "c_sharp", "cpp", "go", "hcl", "java", "javascript", "python", "ruby", "rust", "typescript")

PUT_OFF = {
    "msgspec": {"msgspec"},
    "msgspec.json": {"msgspec._json_schema"},
    "rtoml": {"pathlib"},
    "selectors": {"math"},
    "subprocess": {"locale", "signal"},
    "yaml.constructor": {"base64", "binascii"},
    "yaml.representer": {"base64"},
    **{f"tree_sitter_{name}": {"importlib.resources"} for name in _GRAMMARS},
}
"""For each importer, the modules that it imports only for their names, and not for any effect of loading them."""


def install() -> None:
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in PUT_OFF:
            return None
        spec = PathFinder.find_spec(name, path)
        if not spec or type(spec.loader) is not SourceFileLoader:
            return None
        spec.loader = _Loader(name, spec.loader.path)
        return spec


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__lazy_modules__"] = PUT_OFF[self.name]
        super().exec_module(module)
