"""Which things are symbols, what they are called, and which edits change them."""

import pytest

from haft.syntax.outline import outline

# Each line of a source is followed by the symbols that cover it. The benchmark checks real code in the same way.
SOURCES = {
    "python": """
        import a1                       ::
        TTL = LIMIT = 1                 :: TTL LIMIT
        a, (b, *c) = 1                  :: a b c
        # pylint: disable=a1            :: Quote
        @d(1)                           :: Quote
        class Quote:                    :: Quote
            rate: int = 1               :: Quote Quote.rate
            @p1                         :: Quote Quote.total
            def total(self):            :: Quote Quote.total
                def inner1(): pass      :: Quote Quote.total
            @total.setter               :: Quote Quote.total
            def total(self, v1): pass   :: Quote Quote.total
        if a1:                          ::
            async def f(): g()  # noqa: E1  :: f
        type Alias[T] = B1              :: Alias
    """,
    "javascript": """
        import a1 from 'a'              ::
        // eslint-disable-next-line a1  :: f
        export const f = () => 1        :: f
        const {a, b: [c = d1]} = e      :: a c
        class A {                       :: A
          static #n = 1                 :: A A.#n
          get b() { return 1 }          :: A A.b
        }                               :: A
        const api = {                   :: api
          get() { return 1 },           :: api api.get
        }                               :: api
        exports.g = function () { 1 }   :: g
        B.prototype.h = () => 1         :: B.h
        export default function () { 1 }  :: default
    """,
    "typescript": """
        export function f(a: A1): void  :: f
        export function f(a) { 1 }      :: f
        @d(1)                           :: A
        export abstract class A {       :: A
          @d(1)                         :: A A.m
          private m() {}                :: A A.m
          abstract n(): B1              :: A A.n
        }                               :: A
        interface I {                   :: I
          a: 1                          :: I I.a
        }                               :: I
        namespace N {                   :: N
          export type T = 1             :: N N.T
        }                               :: N
        declare const z: 1              :: z
        enum E { A = 1 }                :: E
    """,
    "tsx": """
        export const Page = () => <a>1</a>  :: Page
    """,
    "go": """
        package a1                      ::
        const (                         :: A B
            A = iota + 1                :: A B
            B                           :: A B
        )                               :: A B
        var (                           ::
            c, d = 1, 2                 :: c d
            e = 1                       :: e
        )                               ::
        type T[K any] struct{ a1 K }    :: T
        //go:nosplit1                   :: T.M
        func (t *T[K]) M() { f(1) }     :: T.M
        func f(a1 int) {}               :: f
    """,
    "rust": """
        use a1;                         ::
        #[derive(A1)]                   :: S
        pub struct S;                   :: S
        impl<T> a::B1 for &S<T> {       :: S
            #[a1]                       :: S S.f
            fn f() { 1 }                :: S S.f
        }                               :: S
        mod m {                         :: m
            const A: u8 = 1;            :: m m.A
        }                               :: m
        macro_rules! n { () => { 1 } }  :: n
    """,
    "c": """
        #include <a1>                   ::
        #define N 1                     :: N
        typedef struct {                :: T
            int a[1];                   :: T T.a
        } T;                            :: T
        static int *f(int a1);          :: f
        #if A1                          ::
        int (*g)(void) = 1, h;          :: g h
        #endif                          ::
        static int *f(int a) { 1; }     :: f
    """,
    "cpp": """
        template <class T1>             :: A
        class A {                       :: A
            ~A() { 1; }                 :: A A.~A
            int &f(B1);                 :: A A.f
            bool operator<(B1);         :: A A.operator<
        };                              :: A
        template <class T1>             :: A.f
        int &A<T>::f(B) { 1; }          :: A.f
        namespace n {                   :: n
        using U = B1;                   :: n n.U
        }                               :: n
        extern "C1" int g();            :: g
    """,
    "header": """
        int f(int new, int class[1]);   :: f
    """,
    "java": """
        package a1;                     ::
        @A1                             :: A
        class A {                       :: A
            int a = 1, b;               :: A A.a A.b
            @B1                         :: A A.f
            void f() {}                 :: A A.f
            void f(int a1) {}           :: A A.f
            enum E {                    :: A A.E
                X(1);                   :: A A.E A.E.X
                E(int a1) {}            :: A A.E A.E.E
            }                           :: A A.E
        }                               :: A
    """,
    "csharp": """
        namespace N1;                   ::
        class A {                       :: A
            const int B = 1;            :: A A.B
            [C1]                        :: A A.P
            int P { get; }              :: A A.P
        #if X                           :: A
            void F() { G(1); }          :: A A.F
            int c = 1;                  :: A A.c
        #else                           :: A A.F A.c
            void F() { H(1); }          :: A A.F A.c
        #endif                          :: A
            int this[int a] => 1;       :: A A.this
        }                               :: A
    """,
    "ruby": """
        require 'a1'                    ::
        module A::B                     :: A.B
          TEXT = <<~E                   :: A.B A.B.TEXT
            1                           :: A.B A.B.TEXT
          E                             :: A.B A.B.TEXT
          def self.f() = 1              :: A.B A.B.f
          private def g(a1); end        :: A.B A.B.g
          class << self                 :: A.B
            def h?; 1; end              :: A.B A.B.h?
          end                           :: A.B
        end                             :: A.B
    """,
}


def read(language):
    rows = [line[8:].rpartition(" ::") for line in SOURCES[language].splitlines()[1:-1]]
    return [code.rstrip() for code, _, _ in rows], [set(names.split()) for _, _, names in rows]


def symbols(language, lines):
    return outline(language, "\n".join([*lines, ""]).encode()).symbols


@pytest.mark.parametrize("language", SOURCES)
def test_names_and_spans(language):
    lines, expected = read(language)
    found = symbols(language, lines)
    covering = [
        {name for name, symbol in found.items() if any(first <= number <= last for first, last in symbol.spans)}
        for number in range(1, len(lines) + 1)
    ]
    assert list(zip(lines, covering, strict=True)) == list(zip(lines, expected, strict=True))


@pytest.mark.parametrize("language", SOURCES)
def test_an_edit_changes_the_symbols_that_cover_it_and_no_other(language):
    lines, expected = read(language)
    before = symbols(language, lines)
    for index, line in enumerate(lines):
        if "1" in line:
            after = symbols(language, ["", *lines[:index], line.replace("1", "2"), *lines[index + 1 :]])
            changed = {name for name in before if before[name].fingerprint != after[name].fingerprint}
            assert changed == expected[index], line


def test_overloads_are_one_symbol_with_several_spans():
    assert symbols("java", read("java")[0])["A.f"].spans == ((5, 6), (7, 7))


def test_indenting_a_definition_into_a_block_changes_it():
    outside, inside = (symbols("python", ["if a:", "  b()", indent + "C = 1"])["C"] for indent in ("", "  "))
    assert outside.fingerprint != inside.fingerprint
