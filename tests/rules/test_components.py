import pytest

CODE = 'import x from "lodash"\nimport "../db/pool"\neval(x as string)\n'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.vue",
            f'<p>eval(a)</p><!-- <script>eval(b)</script> -->\n<script generic="T extends A<B>">\n{CODE}</script>',
        ),
        (
            "a.vue",
            f'<script src="b.js" /><script-like>eval(a)</script-like>\n<script lang="tsx">\n{CODE}f(<a/>)</script>',
        ),
        ("a.svelte", f"<script module>let a = 1</script>\n<script>\n{CODE}</script><style>a {{}}</style>"),
        ("a.astro", f"\n---\n{CODE}---\n<p>eval(a)</p>"),
    ],
)
def test_the_scripts_of_a_component_are_code(ruling, name, text):
    ruling.change({f"web/{name}": text, "db/pool.ts": ""})
    ruling.set_rules({"forbid_import": "lodash"}, {"layers": ["db/", "web/"]}, {"forbid_call": "eval"})
    assert ruling.broken() == [f"web/{name}:{line}" for line in (3, 4, 5)]
