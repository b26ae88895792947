"""The values that one content gives its names."""

import json
import random
import subprocess
from decimal import Decimal

import pytest

from haft.facts.literals.model import Kind
from haft.facts.literals.values import all_values, sort_of, values_of
from haft.facts.question import Content
from haft.syntax.outline import outline

# For each file, its text and the values of its names. `?` is one that is not known, and a text is in quotes.
SAMPLES = {
    "a.py": (
        """\
MINUTE: Final[int] = 60
TTL = 5 * MINUTE
HALF, FLOOR = 7 / 2, -7 // 2
A = B = 1_000
NAME = "a\\tb" 'c' + r"\\n"
ON = not False
CALLED = int(os.environ["X"])
HUGE = 9**9**9
ZERO = 1 / 0
STEP = 1
STEP += 1
STEP = STEP * 5
if DEBUG:
    BOTH = 1
else:
    BOTH = 2 if x else 3
UNSURE = BOTH + 1
LOOPED = 1
for _ in x:
    LOOPED += 1
try:
    from local import OWN
except ImportError:
    OWN = 1
KEPT = SET = 1
def change():
    global SET
    KEPT = SET = 2
class Cache:
    size = MINUTE + 1
    MINUTE = 2
    limit = 5
Cache.limit = 6
other.size = 7
CIRCLE = ROUND
ROUND = CIRCLE
""",
        """TTL=300 HALF=3.5 FLOOR=-4 A=1000 B=1000 NAME='a\tbc\\n' ON=true CALLED=? HUGE=? ZERO=? STEP=1,2,10 BOTH=1,2,3
        UNSURE=? LOOPED=1,? OWN=?,1 KEPT=1 SET=1,2 Cache.size=61 limit=5,6 CIRCLE=? change=? MISSING=?""",
    ),
    "a.ts": (
        """\
export const TTL = (5 * 60) as const, HALF = <number>7 / 2, BIG = 7n / 2n, BITS = 1 << 31, NAME = `a` + 'b\\u0041';
export const config = { ttl: TTL, deep: { on: true }, open: 1, ...rest, last: 2, HALF } as const;
const plain = { ttl: 1, TTL: 2, twice: TTL * 2 };
plain["ttl"] = 9;
enum Level { Low = 1, High = Low << 2 }
class Cache { static size = 0x10; grow() { Cache.size *= 2 } }
let count = 1, kept = 1, late;
count++;
late = 4;
function f(kept) { kept = 2; { let count; count = 7 } count = 3 }
const TEXT = `${TTL}`;
""",
        """TTL=300 HALF=3.5 BIG=3 BITS=-2147483648 NAME='abA' config.ttl=300,? config.last=2 config.HALF=3.5 ttl=?
        plain.ttl=1,9 twice=600 High=4 Cache.size=16,? count=1,2,3 kept=1 late=4 TEXT=? config.deep.on=true,?""",
    ),
    "a.js": (
        "module.exports = { ttl: 1e3 };\nexports.NAME = 'x';\nlet b = 1;\nexports.ttl = b = 2;\n",
        "ttl=1000,2 NAME='x' b=1,2",
    ),
    "a.go": (
        """\
package a

const TTL, Name = 5 * 60, `a\\n`
const Half float64 = 7 / 2
const Exact = 0.1 + 0.2
const Typed = Half / 2
const Wait = 5 * time.Second
const Cast = int64(010) &^ 1
const (
\t_ = 1 << (10 * iota)
\tKB
\tMB
)

var Port, Kept, Set = 80, 1, 1

func f() {
\tflag.IntVar(&Port, "", 0, "")
\tKept := 2
\tKept = 3
\tSet = 4
}
""",
        "TTL=300 Name='a\\n' Half=3 Exact=0.3 Typed=1.5 Wait=? Cast=8 MB=1048576 Port=80,? Kept=1 Set=1,4",
    ),
    "a.rs": (
        """\
pub const TTL: u64 = 5 * 60_u64;
const HALF: f64 = 7 as f64 / 2.0;
const CUT: u8 = 300u32 as u8;
const DOWN: i32 = -7 / 2;
static NAME: &str = r#"a"b"#;
static mut COUNT: u32 = 1;
fn f() { unsafe { COUNT = 2; } }
impl Cache { const TTL: u64 = TTL + 1; const TWICE: u64 = Self::TTL * 2; }
mod inner { pub const ON: bool = !false; }
""",
        """TTL=300 HALF=3.5 CUT=44 DOWN=-3 NAME='a"b' COUNT=1,2 Cache::TWICE=602 ON=true""",
    ),
    "A.java": (
        """\
class A {
    static final long MONTH = 30 * 24 * 60 * 60 * 1000, RIGHT = 30L * 24 * 60 * 60 * 1000;
    static final double ONE = 1, HALF = A.ONE / 2, CUT = (int) 2.9f;
    static final String NAME = "a" + "b";
    static int late;
    static { late = 0x10; }
    private int size = 1, kept = 1;
    A(int size, int kept) { this.size = size; kept = 2; }
}
""",
        "MONTH=-1702967296 RIGHT=2592000000 HALF=0.5 CUT=2 A.NAME='ab' late=16 size=1,? kept=1",
    ),
    "A.cs": (
        """\
namespace Shop;
class A {
    const long Ttl = 5L * 60, Padded = 010;
    const decimal Rate = 0.1m + 0.2m;
    const string Path = @"a\\""b";
    public int Size { get; set; } = 7 / 2;
    public bool On => true;
    object Copy() => new B { Size = 9 };
    enum Level { Low = 1 }
#if DEBUG
    const int Both = 1;
#else
    const int Both = 2;
#endif
}
""",
        """Ttl=300 Padded=10 Rate=0.3 Path='a\\"b' Size=3 On=true Level.Low=1 Both=1,?""",
    ),
    "a.c": (
        """\
#define TTL (5 * 60) // seconds
#define LOOSE 1 + 1
#define TWICE (2 * LOOSE)
#ifdef SMALL
#define SIZE 1UL << 10
#else
#define SIZE 010
#endif
extern const int HOUR;
const int HOUR = TTL * 12, CUT = 2.9;
static const char *NAME = "a" "b";
unsigned ALL = -1;
int OVER = 2147483647 + 1;
enum { LOW = 1 };
""",
        "TTL=300 LOOSE=2 TWICE=? SIZE=1024,8 HOUR=3600 CUT=2 NAME='ab' ALL=4294967295 OVER=? LOW=1",
    ),
    "a.cpp": (
        """\
namespace shop { constexpr auto kTtl{1'000}; }
struct A { static constexpr double kHalf = static_cast<double>(1) / 2; int size = 1; void grow(); };
void A::grow() { size = 2; }
""",
        "shop::kTtl=1000 kHalf=0.5 size=1,2",
    ),
    "a.rb": (
        """\
module Shop
  TTL = 5 * 60
  DOWN = -7 / 2
  NAME = 'a\\n'.freeze
  MODE = :fast
  WAIT = 5.minutes
  TEXT = "#{TTL}"
  @@count = 1
  def self.reset = @@count = 2
end
TWICE ||= Shop::TTL * 2
""",
        "Shop::TTL=300 DOWN=-4 NAME='a\\n' MODE='fast' WAIT=? TEXT=? @@count=1,2 TWICE=600",
    ),
    "a.toml": ('[a]\nhex = 0x10\n"b.c" = 1.50\nlist = [true]\n', 'a.hex=16 a."b.c"=1.5 a.list[0]=true a.list=? hex=?'),
    "a.json": ('{"a": 1, "a": "2", "b": null} // twice', "a=1,'2' b=?"),
    "a.yml": ("a: &x 1\nb: *x\nc: !Ref d\n---\na: '2'\nv: 3.10\n", "a=1,'2' b=1 c=? v=3.10"),
    "a.xml": ('<a><b c="1"> 2 </b><b>3</b></a>', "a.b=2,3 a.b.@c=1 a=?"),
    "a.tf": ("a = (5 + 2) / 2\nb = var.x * 2\nc = -7 % 2\n", "a=3.5 b=? c=-1"),
}


def shown(literal):
    return {Kind.UNKNOWN: "?", Kind.TEXT: f"'{literal.text}'"}.get(literal.kind, literal.text)


@pytest.mark.parametrize("path", SAMPLES)
def test_each_name_has_its_values(path):
    text, listed = SAMPLES[path]
    expected = dict(each.split("=") for each in listed.replace("\n", " ").split(" ") if each)
    for raw in (text.encode(), text.replace("\n", "\r\n").encode("utf-8-sig")):
        content = Content(raw)
        found = {name: ",".join(map(shown, values_of(sort_of(path), content, name))) for name in expected}
        assert found == expected


@pytest.mark.parametrize("path", ["a.py", "a.js", "a.go", "a.rs", "A.java", "a.c", "a.cpp", "a.rb"])
def test_the_names_are_those_of_bindings(path):
    raw = SAMPLES[path][0].encode()
    names = all_values(sort_of(path), Content(raw)).keys()
    assert names
    assert names - outline(sort_of(path), raw).symbols.keys() <= {"LOW"}


def test_code_that_does_not_parse_is_a_doubt_only_for_the_names_in_it():
    content = Content(b"A = 1\nB = 2\nB = = 3\n")
    assert [[*map(shown, values_of("python", content, name))] for name in "AB"] == [["1"], ["2", "?"]]


@pytest.mark.parametrize(
    "text",
    [
        "A = " + "(" * 150 + "9**9**9" + ")" * 150,
        "A = 1 << 10**30",
        "A = 10**400 * 1.0",
        "A = " + "9" * 4000,
        "A0 = 'ab'\n" + "".join(f"A{n + 1} = A{n} + A{n}\n" for n in range(60)) + "A = A60",
        "A0 = 3\n" + "".join(f"A{n + 1} = A{n} * A{n}\n" for n in range(600)) + "A = A600",
    ],
    ids=range(6),
)
def test_a_value_that_is_too_large_is_refused(text):
    assert [each.kind for each in values_of("python", Content(text.encode()), "A")] == [Kind.UNKNOWN]


def expression(chance, signs, depth=3):
    if not depth or chance.random() < 0.2:
        return chance.choice(["0", "1", "2", "3", "7", "60", "0x1F", "1_000", "2.5", "1e2"])
    left, right = expression(chance, signs, depth - 1), expression(chance, signs, depth - 1)
    form = chance.choice(["{} {} {}", "{} {} {}", "({} {} {})", "(-({}) {} {})"])
    return form.format(left, chance.choice(signs), right)


def numbers(language, expressions):
    content = Content("".join(f"var A{n} = {each}\n" for n, each in enumerate(expressions)).encode())
    if language == "python":
        content = Content(content.raw.replace(b"var ", b""))
    found = [values_of(language, content, f"A{n}")[0] for n in range(len(expressions))]
    return [Decimal(each.text) if each.kind is Kind.NUMBER else None for each in found]


def test_pythons_own_arithmetic_agrees():
    chance = random.Random(1)
    expressions = [expression(chance, ["+", "-", "*", "/", "//", "%", "&", "|", "^", ">>"]) for _ in range(600)]
    expressions += ["-2 ** 2", "2 ** -1", "2 ** 3 ** 2", "~5 << 2", "1 << 2 + 1"]
    for written, found in zip(expressions, numbers("python", expressions), strict=True):
        try:
            expected = Decimal(repr(eval(written)))
        except ArithmeticError, TypeError, ValueError:
            expected = None
        assert found == expected, written


@pytest.mark.needs("node")
def test_nodes_arithmetic_agrees():
    chance = random.Random(1)
    expressions = [expression(chance, ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>"]) for _ in range(600)]
    script = f"console.log(JSON.stringify([{','.join(expressions)}].map(String)))"
    expected = json.loads(subprocess.run(["node", "-e", script], capture_output=True, check=True).stdout)
    compared = zip(expressions, numbers("javascript", expressions), expected, strict=True)
    known = [(written, found, Decimal(theirs)) for written, found, theirs in compared if found is not None]
    assert len(known) > 500
    assert [each for each in known if float(each[1]) != float(each[2])] == []
