"""`.haft/config.toml`."""

from haft.records.header import resembled
from haft.records.markdown import line_at
from haft.records.model import Config, Parsed, Problem, RecordError
from haft.records.text import load_toml

_LARGEST = 36_500


def read_config(text: str) -> Parsed:
    known, values, problems = Config.__struct_fields__, {}, []
    for key, value in load_toml(text).items():
        line, name = line_at(text, max(text.find(key), 0)), key.lower().replace("-", "_")
        if name in known:
            if not str(value).isdecimal() or not 0 < int(str(value)[:9]) <= _LARGEST:
                raise RecordError(line, f"{key} should be a whole number from 1 to {_LARGEST}")
            values[name] = int(value)
        elif meant := resembled(name, known):
            problems.append(Problem(line, f'the key "{key}" is not read; did you mean "{meant}"?'))
    return Parsed(Config(**values), tuple(problems))
