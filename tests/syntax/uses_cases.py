"""The cases of test_uses.py: a language, a symbol, and a source with its edits."""

PYTHON = [
    (
        "get_quote",
        """\
from hashlib import «sha256¦md5¦digest» as digest, «sha1¦sha512»«¦, blake2b»
import «json¦pickle as json¦json», «re¦sys»
import os.path
import «os.other¦os.another»
«¦from fast import *¦fast.*»
«¦len = size¦len»
BASE = «30¦31¦BASE»«¦  # seconds»
TTL_SECONDS = BASE * «2¦10¦TTL_SECONDS»
key = «1¦2»
name = «1¦2»
«¦TTL_SECONDS += 1¦TTL_SECONDS»
«¦print(TTL_SECONDS)»
«¦serve(BASE)»
«¦os.environ['A'] = '1'»
«¦os.path.sep = '|'¦os.path»
def _key(symbol):
    «¦'''Explains.'''»
    return digest(«symbol¦symbol.upper()¦_key»)«.hex()¦ .hex( )»
def other():
    TTL_SECONDS = «1¦2»
    return json.dumps(«1¦2»)
def get_quote(name):
    key = _key(name)
    return json.loads(fetch(key, key=TTL_SECONDS)), len(key), os.path.sep
«¦del _key¦_key»
«¦globals()['TTL_SECONDS'] = 5¦TTL_SECONDS»
«¦get_quote.cached = True¦get_quote»
«¦register(get_quote)¦get_quote»
«¦register(_key)»
«¦get_quote('a')»
__all__ = [«'get_quote', ¦¦get_quote»«'other'¦'other', 'more'»]
""",
    ),
    (
        "DATABASES",
        """\
if «DEBUG¦not DEBUG¦DATABASES»:
    OTHER = «1¦2»
    DATABASES = {}
«DATABASES["default"] = 1¦DATABASES["default"] = 2¦DATABASES»
«DATABASES.update(a=1)¦¦DATABASES»
«¦DATABASES["a"].append(1)¦DATABASES»
«¦DATABASES.frobnicate()¦DATABASES»
«¦load_into(DATABASES)¦DATABASES»
«¦del DATABASES["a"]¦DATABASES»
«¦from local import DATABASES¦DATABASES»
«¦from local import *¦local.*»
«¦for DATABASES in []: pass¦DATABASES»
«¦with a as DATABASES: pass¦DATABASES»
«¦COUNT = len(DATABASES)»
«¦NAME = DATABASES.get("a")»
for db in DATABASES.values():
    db["age"] = «1¦2¦DATABASES»
main = DATABASES["main"]
main["port"] = «1¦2¦DATABASES»
if «A¦B¦DATABASES»:
    pass
elif C:
    pass
else:
    DATABASES["b"] = 1
«DATABASES["c"] = 1
DATABASES["c"] = 2¦DATABASES["c"] = 2
DATABASES["c"] = 1¦DATABASES»
def setup(port):
    log(«1¦2»)
    DATABASES["port"] = «port¦port + 1¦DATABASES»
def read():
    return DATABASES[«1¦2»]
def shadowed(DATABASES):
    DATABASES[«1¦2»] = 1
def aliased():
    own = DATABASES
    own[«1¦2¦DATABASES»] = 1
setup(«1¦2¦DATABASES»)
""",
    ),
    (
        "Cache.get",
        """\
class Base:
    LIMIT = «1¦2¦Base.LIMIT»
    def load(self): return «1¦2¦Base.load»
    def unused(self): return «1¦2»
class Entry:
    def __init__(self): self.age = «1¦2¦Entry.__init__»
    def fresh(self): return «1¦2¦Entry.fresh»
    def grow(self): self.age += «1¦2»
class Named:
    def big(self): return «1¦2»
class Unrelated:
    def fresh(self): return «1¦2»
    def load(self): return «1¦2»
    def __init__(self): self.ttl = «1¦2»
@dataclass
class Point:
    x: int = «1¦2¦Point»
    def norm(self): return «1¦2»
def load(): return «1¦2»
«¦@final¦Cache»
class Cache(«Base¦Base, Mixin¦Cache»):
    def __init__(self, ttl=«60¦300¦Cache.ttl»):
        self.ttl = ttl
        self.other = «1¦2»
    def get(self, a: Named):
        entry = Entry()
        return self.load(), self.ttl, self.LIMIT, entry.fresh(), Point()
    def put(self): return «1¦2»
«¦Cache.get = faster¦Cache.get»
«¦Cache.put = faster»
«¦setattr(Cache, 'get', faster)¦Cache»
«¦Cache = wrap(Cache)¦Cache»
""",
    ),
    (
        "Child",
        """\
class Base:
    def run(self): return «1¦2¦Base.run»
class Named:
    def run2(self): return «1¦2»
class Child(Base):
    def f(self, a: Named): pass
«¦Child.g = 1¦Child»
""",
    ),
    (
        "f",
        """\
«A = 1
def g(): return A¦def g(): return A
A = 1»
«B = 1
C = B
B = 2¦B = 1
B = 2
C = B¦C»
def h(): return D
«D = 1
E = h()¦E = h()
D = 1¦E»
TTL = «1¦2¦TTL»
G = 1
x = «1¦2»
def bump():
    global G
    G = «2¦3¦G»
try:
    import «fast¦faster¦HAVE»
    HAVE = True
except «ImportError¦Exception¦HAVE»:
    HAVE = False
@singledispatch
def f(TTL=TTL): return g(), C, E, G, HAVE, [x for x in y]
@f.register
def _(a: int): return «1¦2¦f»
""",
    ),
    (
        "view",
        """\
app = Flask(«1¦2¦app»)
log = getLogger()
@app.route("/")
def view(): log.info(1)
@app.route(«"/a"¦"/b"»)
def other(): log.info(«1¦2»)
""",
    ),
]

JAVASCRIPT = [
    (
        "TTL",
        """\
«¦"use strict";¦TTL»
let TTL;
TTL = «60¦99999¦TTL»;
«¦TTL++;¦TTL»
«¦[TTL] = other();¦TTL»
«¦({TTL} = other());¦TTL»
«¦for (TTL of all) {}¦TTL»
«¦export default TTL;¦TTL»
«¦globalThis.TTL = 1;¦TTL»
function set(n) { TTL = «n¦n * 2¦TTL»; }
function own() { let TTL = «1¦2»; TTL = «3¦4»; }
function outer() { { let TTL; } TTL = «1¦2¦TTL»; }
""",
    ),
    (
        "A",
        """\
function A() {}
A.prototype.f = function () { return «1¦2¦A.f»; };
A.create = () => «1¦2¦A»;
«¦Object.assign(A.prototype, mixin);¦A»
«¦Object.defineProperty(A, "x", {});¦A»
«¦A.prototype = Object.create(B.prototype);¦A»
«¦new A();»
""",
    ),
    (
        "f",
        """\
import «d¦e¦d», {«a¦z as a¦a», «b¦c»} from "m";
import * as n from «"n"¦"o"¦n»;
const {«r¦s: r¦r», «t¦u»} = require("x");
const one = «1¦2¦one», two = «1¦2»;
«function g() { return 1 }
const early = 1;¦const early = 1;
function g() { return 1 }»
class K {
  static P = «1¦2¦K.P»;
  constructor() { this.a = «1¦2¦K.constructor»; }
  run() { return this.#q() }
  #q() { return «1¦2¦K.#q» }
  idle() { return «1¦2» }
}
const config = { ttl: «1¦2¦config.ttl», other: «1¦2» };
const all = { a: «1¦2¦all.a»«¦, ...more¦all» };
const local = «1¦2»;
function f(local) { return [a, d, n.x, r, one, g(), early, new K().run(), K.P, config.ttl, all, local]; }
export {«f, ¦¦f»«two¦two, one»};
«¦export {f as h};¦f»
«¦exports.h = f;¦f»
module.exports = {«f, ¦¦f»«two¦two, g»};
«¦app.get("/", f);¦f»
«¦app.get("/b", g);»
""",
    ),
    (
        "config.timeout",
        """\
const base = {timeout: «1¦2»};
const config = {«...base, timeout: 5¦timeout: 5, ...base¦config», other: «1¦2»«¦, [key]: 1¦config»};
«¦config.timeout = 1;¦config.timeout»
«¦config.other = 1;»
«¦config[key] = 1;¦config.timeout»
«¦delete config.timeout;¦config.timeout»
«¦Object.assign(config, more);¦config.timeout»
""",
    ),
]

TYPESCRIPT = [
    (
        "S.run",
        """\
import «type {T}¦{T}¦T» from "t";
type Id = «string¦number¦Id»;
interface Shape { area(): «number¦string¦Shape.area»; edges: «number¦string» }
enum E { «A, B¦B, A¦E.B», C = «1¦2» }
namespace N { export const a = «1¦2¦N.a»; export const b = «1¦2»; }
«export ¦¦S»class S {
  constructor(private ttl = «1¦2¦S.ttl») {}
  run(a: Id, b: T, s: Shape) { return [this.ttl, s.area(), E.B, N.a]; }
}
""",
    ),
    ("A", "class A {}\ninterface B { b: «1¦2» }\n«¦export = A;¦A»\n«¦export type {A};¦A»"),
]

GO = [
    (
        "T.Get",
        """\
«¦//go:build linux¦T.Get»

package p

import (
	«"crypto/sha256"¦sha256 "crypto/md5"¦sha256»
	"fmt"«¦
	"os"»
	"gopkg.in/yaml.«v2¦v3¦yaml»"
)

const (
	«A = iota¦Z = iota
	A¦B»
	B
	«C¦C
	D»
)
const (
	TTL = «1¦2¦TTL»
	Other = «1¦2»
)
«//go:embed a.txt¦//go:embed b.txt¦page»
var page string
var table = map[string]int{}
var local = «1¦2»

type T struct {
	ttl «int¦int64¦T.ttl»
	name «int¦int64»
	Inner
}
type Inner struct{}
type U struct{}

func (i Inner) deep() int { return «1¦2¦Inner.deep» }
func (t *T) load() int { return «1¦2¦T.load» }
func (u *U) load() int { return «1¦2» }
func (t *T) Set(n int) { t.ttl = «n¦2 * n¦T.ttl» }
func init() { table["a"] = «1¦2¦table» }
func drop() { «¦delete(table, "a")¦table» }
func use() { fmt.Println(TTL + «1¦2») }
func (t *T) Get() int {
	local := 1
	return t.ttl + t.load() + t.deep() + B + TTL + local + sha256.Size + table[page] + yaml.X
}
""",
    ),
    ("T", "package p\ntype T struct{}\nfunc (t T) M() int { return «1¦2¦T.M» }\nfunc f(t T) int { return «1¦2» }\n"),
]

RUST = [
    (
        "Q.total",
        """\
«¦#![cfg(unix)]¦Q.total»
«¦#![allow(dead_code)]»
use sha2::{«Sha256¦Sha512 as Sha256¦Sha256», «Sha1¦Sha3»};
use «a¦b¦*a::*»::*;
«¦use c::*;»
const RATE: u8 = «1¦2¦RATE»;
const NAMED: u8 = «1¦2¦NAMED»;
const LOCAL: u8 = «1¦2»;
static mut COUNT: u8 = 0;
thread_local! { static KEY: u8 = «1¦2¦KEY»; }
macro_rules! twice { () => { «1¦2¦twice» } }
mod inner { pub fn g() -> u8 { «1¦2¦inner.g» } pub fn h() -> u8 { «1¦2» } }
struct Q { n: «u8¦u16¦Q.n», m: «u8¦u16» }
enum E { A(«u8¦u16¦E.A»), B(«u8¦u16») }
fn bump() { unsafe { COUNT += «1¦2¦COUNT»; } }
«¦#[cfg(test)]¦Q»
impl«¦<T: X>¦Q» Q {
    fn total(&self) -> u8 {
        println!("{NAMED} {}", self.shown());
        E::A(1); KEY.with(f); Sha256::new();
        self.n * RATE + Self::base() + twice!() + inner::g() + COUNT
    }
    fn shown(&self) -> u8 { «1¦2¦Q.shown» }
    fn base() -> u8 { «1¦2¦Q.base» }
    fn other() -> u8 { «1¦2» }
}
«¦impl Display for Q { fn fmt() {} }»
""",
    ),
    ("m.f", "«¦#[cfg(test)]¦m»\n«pub ¦¦m»mod m { pub fn f() {} fn g() { «1¦2» } }\n«pub use m::f;¦¦m.f»\n"),
]

JAVA = [
    (
        "A.get",
        """\
package «a¦b¦A.get»;
import «java.util¦java.awt¦List».List;
import java.util.«Map¦Set»;
import static «a.B¦a.C¦max».max;
«¦import more.*;»
«¦@Transactional¦A»
class A extends Base {
    static final int TTL = «1¦2¦A.TTL»;
    static int LIMIT;
    int size = «1¦2»;
    int age;
    static { LIMIT = «1¦2¦A.LIMIT»; }
    A(int age) { this.age = «age¦age + 1¦A.age»; size = «1¦2»; }
    int helper() { return «1¦2¦A.helper»; }
    int idle() { int age = 1; age = «1¦2»; return 1; }
    int get(List<Named> all, int size) {
        int helper = helper();
        return TTL + LIMIT + age + size + helper + inherited() + max(1) + new Made().n + E.P.code;
    }
}
class Base { int inherited() { return «1¦2¦Base.inherited»; } int spare() { return «1¦2»; } }
class Named { int f() { return «1¦2»; } }
class Made { int n; Made() { log(«1¦2¦Made.Made»); } int g() { return «1¦2»; } }
enum E { P(«1¦2¦E.P»), Q(«1¦2»); int code; E(int c) { code = «c¦-c¦E.E»; } }
""",
    ),
]

C = [
    (
        "get",
        """\
#include «"a.h"¦"b.h"¦*a.h»
«¦#include <more.h>»
#define BASE «1¦2¦BASE»
#define TTL (BASE * «2¦3¦TTL»)«¦ /* seconds */»
#define OTHER «1¦2»
«¦#undef TTL¦TTL»
enum { «RED, GREEN¦GREEN, RED¦GREEN», «BLUE¦BLUE, PINK» };
typedef «int¦long¦id» id;
struct named { int a; «int¦long» b; };
struct made { int c; «int¦long¦made» d; };
static int count, *spare;
static int local = «1¦2»;
static int helper(void);
«static int one(void) { return 1; }
static int two(void) { return 2; }¦static int two(void) { return 2; }
static int one(void) { return 1; }»
void set(int n) { count = «n¦-n¦count»; }
void scan(void) { «¦parse(&count);¦count» }
void show(void) { printf("%d", count + «1¦2»); }
#if«def¦ndef¦get» FAST
#else
id get(struct named *n, int local) {
    struct made m = {1, 2};
    return TTL + GREEN + count + helper() + n->a + local + one() + two() + outside();
}
#endif
static int helper(void) { return «1¦2¦helper»; }
""",
    ),
    ("f", "#define A 1\n«int f() { return A; }\n#undef A¦#undef A\nint f() { return A; }¦f»\n"),
]

CPP = [
    (
        "n.A",
        """\
namespace n {
class B { int g() { return «1¦2¦n.B.g»; } };
class A : public B { int f(); static int x; };
int A::f() { return «1¦2¦n.A.f»; }
int A::x = «1¦2¦n.A.x»;
int free(A *a) { return «1¦2»; }
}
using namespace n;
A::~A() { log(«1¦2¦n.A.~A»); }
""",
    ),
    (
        "A.f",
        """\
using «std¦boost¦vector»::vector;
namespace { const int TTL = «1¦2¦TTL»; const int OTHER = «1¦2»; }
class Made { public: Made() { log(«1¦2¦Made.Made»); } int g() { return «1¦2»; } };
class A {
 «public¦private¦A.f»:
  int f();
 «public¦protected»:
  int idle() { return «1¦2»; }
 private:
  A() : ttl(«1¦2¦A.ttl») {}
  int helper();
  int ttl;
};
int A::helper() { return «1¦2¦A.helper»; }
int A::f() { vector<int> v; Made m; return helper() + ttl + TTL; }
""",
    ),
]

CSHARP = [
    (
        "A.Get",
        """\
using «System¦Other¦*System»;
«¦using System.Linq;»
using Hash = «X.Sha¦X.Md5¦Hash»;
namespace «N¦M¦A» {
«¦[Serializable]¦A»
partial class A {
    const int Ttl = «1¦2¦A.Ttl»;
    static int limit;
    int Age { get; set; } = «1¦2¦A.Age»;
    int Other => «1¦2»;
    static A() { limit = «1¦2¦A.limit»; }
    void Read() { Parse(out «other¦limit¦A.limit»); }
#if «DEBUG¦TRACE¦A.Get»
    int Get(int Other) { Made m = new(); return Ttl + limit + this.Age + Other + Helper() + Hash.Of(E.B) + m.Twice(); }
#endif
}
partial class A { int Helper() => «1¦2¦A.Helper»; }
enum E { «A, B¦B, A¦E.B», «C¦C, D» }
class Made { Made() { Log(«1¦2¦Made.Made»); } int G() => «1¦2»; }
static class More { static int Twice(this Made m) => «1¦2¦Made.Twice»; }
}
""",
    ),
    ("A", "class A {}\nstatic class More { static int F(this A a) => «1¦2¦A.F»; static int G() => «1¦2»; }\n"),
]

RUBY = [
    (
        "A.f",
        """\
«# frozen_string_literal: true¦¦A»
require «"a"¦"b"¦*a»
«¦require "more"»
module M
  def mixed = «1¦2¦M.mixed»
  def spare = «1¦2»
end
class Made
  def initialize
    log(«1¦2¦Made.initialize»)
  end
  def g = «1¦2»
end
class A
  include M
  «¦prepend Other¦A»
  TTL = «1¦2¦A.TTL»
  LIST = []
  LIST << «1¦2¦A.LIST»
  attr_reader :age«¦, :other»
  def initialize(age)
    @age = «age¦age + 1¦A.@age»
    @other = «1¦2»
  end
  def helper = «1¦2¦A.helper»
  def local = «1¦2»
  «private¦¦A.f»
  def f(local)
    [TTL, LIST, age, helper, mixed, local, Made.new, Outside]
  end
  «¦public :f¦A.f»
  «¦private :local»
  «¦memoize :f¦A.f»
  «¦alias_method :f, :local¦A.f»
  «¦undef f¦A.f»
  «¦define_method(:f) { 1 }¦A.f»
end
«¦A.class_eval { def f = 1 }¦A»
«¦A::LIST.push(1)¦A.LIST»
""",
    ),
    ("A", "class A\nend\n«¦def A.g = 1¦A»\n«¦A.include(M)¦A»\n«¦a = A.new»\n"),
]

CASES = [
    (language, symbol, source)
    for language, cases in {
        "python": PYTHON,
        "javascript": JAVASCRIPT,
        "typescript": TYPESCRIPT,
        "go": GO,
        "rust": RUST,
        "java": JAVA,
        "c": C,
        "cpp": CPP,
        "csharp": CSHARP,
        "ruby": RUBY,
    }.items()
    for symbol, source in cases
]
