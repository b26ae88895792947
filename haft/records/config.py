"""`.haft/config.toml`."""

from haft.records.header import resembled
from haft.records.markdown import line_at
from haft.records.model import FORMAT, Config, Parsed, Problem, RecordError
from haft.records.text import load_toml


def read_config(text: str) -> Parsed:
    settings = load_toml(text)
    version = str(settings.get("format", FORMAT))
    if not version.isdecimal() or not 0 < int(version[:9]) < 10**8:
        raise RecordError(line_at(text, text.find("format")), f"format should be a whole number, such as {FORMAT}")
    problems = [
        Problem(line_at(text, text.find(key)), f'the key "{key}" is not read; did you mean "{meant}"?')
        for key in settings
        if key != "format" and (meant := resembled(key.lower(), ["format"]))
    ]
    return Parsed(Config(int(version)), tuple(problems))
