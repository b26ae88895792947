"""The packages that a repository defines itself."""

from contextlib import suppress

from haft.facts.files import Files
from haft.facts.manifests import names, registry
from haft.facts.manifests.model import Ecosystem
from haft.facts.manifests.others import manifest_at
from haft.facts.reader import Unreadable
from haft.records.set_aside import is_set_aside


def own_packages(files: Files, ecosystem: Ecosystem) -> set[str]:
    """Their names in normal form. A vendored copy or a fixture is none of them. Call it through `Files.memo`."""
    found = set()
    for path in (path for name in registry.names_for(ecosystem) for path in files.named(name)):
        with suppress(Unreadable):
            if not is_set_aside(path) and (manifest := manifest_at(files, path, registry.sort_of(path) or "")):
                found.add(names.normal(ecosystem, manifest.package))
    return found - {""}
