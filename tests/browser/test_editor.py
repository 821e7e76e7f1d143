"""Changes to scripts are written in the file's own style, still compile, and move no other byte."""

import json
import os
import subprocess
from textwrap import dedent

import pytest

from carom_games.patches import (
    Assign,
    Break,
    CannotSpell,
    Comment,
    Copy,
    DivideMove,
    If,
    Insert,
    Keep,
    Local,
    Name,
    NearestFirst,
    Negate,
    Repeat,
    Replace,
    SetValue,
    op,
)
from carom_games.runtimes.browser.editing.editor import ScriptEditor

X, SIDE = Name("x"), op(">", Name("x"), 0.0)
OPTIONS = {"strict": True, "noUnusedLocals": True, "noUnusedParameters": True, "noEmit": True}
TSCONFIG = json.dumps({"compilerOptions": {**OPTIONS, "target": "ES2020", "types": []}})


def open_file(source, name="game.js", others=()):
    texts = {name: source, **dict(others)}
    files = {
        os.path.realpath(n): t if isinstance(t, bytes) else t.encode() for n, t in texts.items()
    }
    editor = ScriptEditor(files)
    return editor, lambda line: editor.node_at(name, line)


def edit(source, make, *lines, **more):
    editor, at = open_file(source, **more)
    (new,) = editor.apply(make(*map(at, lines))).values()
    return new if isinstance(source, bytes) else new.decode()


def run(code):
    done = subprocess.run(["node", "-"], input=code, capture_output=True, text=True, timeout=60)
    assert not done.stderr
    return json.loads(done.stdout)


def choose_axis(node):
    return [Replace(node, node, [If(SIDE, [Negate(Name("dx"))], [Keep(node, node)])])]


def before(*code):
    return lambda node: [Insert(node, code)]


def then_break(node):
    return [Insert(node, [Break()], is_after=True)]


def nearest_to(name):
    return lambda node: [NearestFirst(node, op("abs", op("-", Name(name), X)))]


def repeat(first, last):
    return [Replace(first, last, [Repeat(2.0, [Keep(first, last)])])]


def test_each_statement_has_its_kind_and_its_names():
    source = """\
        class Game { step(dt: number) {
          for (let i = 0; i < n; i++) {
            if (this.ball!.x > (bricks[ i ] as Brick).x && (a || b)) this.#vx++;
            else if (bricks.some(b => b.y < top)) {
              break;
            }
            switch (key) {
              case 1:
                break;
            }
          }
          this.bricks.forEach(function (brick, k) {
            return;
          });
          x = x + Math.abs(dx);
        } }"""
    _, at = open_file(source, "game.ts")
    kinds = [at(line).kind for line in (2, 3, 4, 5, 7, 9, 12, 13, 15)]
    assert kinds == ["loop", "test", "test", "exit", "other", "other", "loop", "exit", "assign"]
    assert (at(2).assigns, at(12).assigns) == (("i",), ("brick", "k"))
    assert at(3).value.parts[0].reads == ("this.ball.x", "bricks[i].x", "i")
    assert [part.text for part in at(3).value.parts[1].parts] == ["a", "b"]
    assert (at(3).body[0].assigns, at(3).body[0].adds) == (("this.#vx",), True)
    assert at(3).orelse == [at(4)]
    assert (at(4).reads, at(4).value.calls) == (("bricks", "b.y", "top"), ("some",))
    assert at(12).value.text == "this.bricks"
    assert at(13).function is at(2).function
    assert (at(15).only_computes, at(15).adds) == (True, False)


def test_functions_anywhere_are_reached_from_the_file():
    source = """\
        (function () {
          const ball = { move() {
            a();
          } };
          on("key", (e) => {
            b();
          });
          if (all.some(function (one) {
            return c();
          })) {}
        })();"""
    _, at = open_file(source)
    for node in map(at, (3, 6, 9)):
        assert node.parent.kind == "function"
        assert node in at(1).parent.walk()
    assert [node.gives_up for node in at(8).body] == [True]


def test_the_body_of_a_short_arrow_is_a_return():
    source = "const hit = (a, b) => a.x < b.x;\n"
    assert open_file(source)[1](1).kind == "return"
    assert edit(source, lambda n: [SetValue(n, SIDE)], 1) == "const hit = (a, b) => x > 0;\n"
    assert edit(source, before(Negate(X)), 1).splitlines() == [
        "const hit = (a, b) => {",
        "  x = -x;",
        "  return a.x < b.x;",
        "};",
    ]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("\ufeff", "utf-8"), ("", "cp1252"), ("\ufeff", "utf-16-le")],
)
def test_the_encoding_line_ends_tabs_and_comments_stay(mark, encoding, end):
    def saved(text):
        return (mark + text.replace("\n", end)).encode(encoding)

    old = saved("if (a == 'é…') {\n\tdy *= -1 // é\n}\nrest = 1")
    inside = "\tif (x > 0) {\n\t\tdx *= -1\n\t} else {\n\t\tdy *= -1 // é\n\t}\n"
    assert edit(old, choose_axis, 2) == saved(f"if (a == 'é…') {{\n{inside}}}\nrest = 1")
    editor = ScriptEditor({})
    assert editor.encode(editor.decode(old), old) == old


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("if (a) b(); // c\n", "if (a) {\n  b(); // c\n  x = -x;\n}\n"),
        ("if (a)\n    b();\nelse c();\n", "if (a) {\n    b();\n    x = -x;\n} else c();\n"),
        ("if (a) { c(); b(); }\n", "if (a) {\n  c();\n  b();\n  x = -x;\n}\n"),
        ("for (;;) if (a) b()", "for (;;) {\n  if (a) {\n    b()\n    x = -x\n  }\n}"),
        ("c.forEach(d => b());\n", "c.forEach(d => {\n  b();\n  x = -x;\n});\n"),
        (
            "while(a)\n{\n\tif(c) b();\n}",
            "while(a)\n{\n\tif(c)\n\t{\n\t\tb();\n\t\tx = -x;\n\t}\n}",
        ),
        ("c()\nb()\n;[c] = d\n", "c()\nb()\nx = -x\n;[c] = d\n"),
        ("b();\nc()\nd()\ne()\nf();\n[g] = h", "b();\nx = -x\nc()\nd()\ne()\nf();\n[g] = h"),
        ("c()\nd()\ne()\nb();\n[g] = h", "c()\nd()\ne()\nb();\nx = -x;\n[g] = h"),
        (
            "switch (a) {\n  case 1: b(); break;\n}",
            "switch (a) {\n  case 1:\n    b();\n    x = -x;\n    break;\n}",
        ),
    ],
)
def test_a_statement_gets_braces_and_a_line_of_its_own(old, new):
    def make(first):
        (node,) = (n for n in first.function.walk() if n.text.startswith("b()"))
        return [Insert(node, [Negate(X)], is_after=True)]

    assert edit(old, make, 1) == new


def test_one_plain_statement_takes_the_place_of_another_with_no_braces():
    def make(test):
        turn = test.body[0]
        return [Replace(turn, turn, [Copy(turn, (Name("b.dy"), Name("b.dx")))])]

    assert edit("if (a) b.dy = -b.dy * ab.dy;", make, 1) == "if (a) b.dx = -b.dx * ab.dy;"
    assert edit("if (a) b.dy *= -1\nc()", make, 1) == "if (a) b.dx *= -1\nc()"


def test_only_the_script_of_a_page_changes():
    page = "<p>é if (a)</p>\n<script>dy = -dy;</script>\n"
    new = edit(page, before(Comment("Why.")), 2, name="index.html")
    assert new == "<p>é if (a)</p>\n<script>\n// Why.\ndy = -dy;\n</script>\n"


def test_the_comments_of_replaced_code_stay():
    source = "if (a && // near\n    b) {\n  c(); // turn\n}\n"
    new = edit(source, lambda t, c: [SetValue(t, SIDE), Replace(c, c, [])], 1, 3)
    assert new == "// near\nif (x > 0) {\n  // turn\n}\n"


@pytest.mark.usefixtures("node_tools")
def test_operators_mean_what_they_do_in_python():
    wanted = {
        op("%", X, 360.0): 357.5,
        op("//", X, 1.0): -3,
        op("int", X): -2,
        op("<", -4.0, X, -3.0): False,
        op("**", op("-", X), 2.0): 6.25,
        op("-", op("-", X)): -2.5,
        op("-", 1.0, op("-", X, 1.0)): 4.5,
        op("==", Name("flag"), op("<", X, 0.0)): True,
        op("if", op("not", SIDE), op("cos", op("radians", 180.0)), op("pi")): -1,
    }
    lines = [edit("all.push(a = 0);\na = 0;", lambda n, e=e: [SetValue(n, e)], 2) for e in wanted]
    code = "".join(f"{text.splitlines()[1]} all.push(a);" for text in lines)
    head = "let a, x = -2.5, flag = 1, all = [];"
    assert run(f"{head}{code} console.log(JSON.stringify(all))") == list(wanted.values())


def test_an_old_test_is_bracketed_only_where_it_must_be():
    def guard(node):
        return [SetValue(node, op("and", node.value, SIDE))]

    assert edit("if (a ?? b) c();", guard, 1) == "if ((a ?? b) && x > 0) c();"
    assert edit("if (a && !b) c();", guard, 1) == "if (a && !b && x > 0) c();"


@pytest.mark.parametrize(
    ("head", "flag", "depth"),
    [("let depthX;", "let bounced", "const depthX2"), ("var a_b;", "var bounced", "var depth_x")],
)
def test_a_new_variable_is_declared_once_for_all_changes(head, flag, depth):
    def make(loop, turn):
        once = If(op("not", Local("bounced")), [Keep(turn, turn), Assign(Local("bounced"), True)])
        return [
            Insert(loop, [Assign(Local("bounced"), False)]),
            Replace(turn, turn, [Assign(Local("depth x"), X), once]),
        ]

    new = edit(f"{head}\nall.forEach(function (b) {{\n  turn();\n}});\n", make, 2, 3)
    assert f"\n{flag} = false;\n" in new
    assert f"\n  {depth} = x;\n" in new
    assert "\n    bounced = true;\n" in new


def test_a_variable_that_is_used_outside_its_block_is_declared_above():
    def make(inner, later):
        side = Local("side")
        return [Insert(inner, [Assign(side, SIDE)]), Insert(later, [If(side, [Negate(X)])])]

    new = edit("if (a) {\n  b();\n}\nc();\n", make, 2, 4)
    assert new.startswith("let side = false;\nif (a) {\n  side = x > 0;\n")


@pytest.mark.usefixtures("node_tools")
@pytest.mark.parametrize(
    "move", ["x += 2 + 4;", "x = x + 2 + 4;", "x = 6 + x;", "x = Math.min(9 - 1, x + 6);"]
)
def test_small_steps_add_up_to_the_whole_move(move):
    def make(first, last):
        steps = Local("steps")
        loop = Repeat(steps, [Keep(first, last)])
        return [DivideMove(first, steps), Replace(first, last, [Assign(steps, 2.0), loop])]

    source = f"let x = 0, seen = [];\n{move}\nseen.push(x);\nconsole.log(JSON.stringify(seen));"
    assert run(edit(source, make, 2, 3)) == [3, 6]


@pytest.mark.usefixtures("node_tools")
@pytest.mark.parametrize(
    ("code", "name", "left"),
    [
        ("for (const b of all) { hit = b; break; }", "b.x", [9, 1, 5]),
        ("for (const { x: at } of all) hit ??= { x: at };", "at", [9, 1, 5]),
        ("for (let i = 0; i < all.length; i++) hit ??= all[i];", "all[i].x", [9, 1, 5]),
        ("all.forEach(function (b) { hit = hit || b; });", "b.x", [9, 1, 5]),
        ("all.forEach((b, i) => { if (!hit) [hit] = all.splice(i, 1); });", "b.x", [9, 1]),
        ("hit = all.find((b) => b.x > 0);", "hit.x", [9, 1, 5]),
        ("hit = all[0];", "hit.x", [9, 1, 5]),
    ],
)
def test_the_nearest_is_taken_and_the_array_keeps_its_order(code, name, left):
    head = "var hit, x = 6, all = [{ x: 9 }, { x: 1 }, { x: 5 }];"
    tail = "console.log(JSON.stringify([hit.x, all.map(function (b) { return b.x; })]));"
    assert run(edit(f"{head}\n{code}\n{tail}", nearest_to(name), 2)) == [5, left]


@pytest.mark.parametrize(
    ("source", "make", "lines", "why"),
    [
        ("for (;;) all.forEach((b) => {\n  c();\n});", then_break, [2], "could not leave"),
        ("for (;;) switch (a) { case 1:\n  c();\n}", then_break, [2], "could not leave"),
        ("for (;;) {\n  if (a) continue;\n}", repeat, [2, 2], "capture"),
        ("let a;\n{\nconst a = 1;\nb(a);\n}", repeat, [3, 3], "used outside"),
        ("export const a = 1;", repeat, [1, 1], "export"),
        ("a = `\n`;", repeat, [1, 1], "several lines"),
        ("switch (a) {\ncase 1: b();\ncase 2: c();\n}", repeat, [2, 3], "one block"),
        ("const x = 1;\na();", before(Negate(X)), [2], "constant"),
        ("import { x } from './x.js';\na();", before(Negate(X)), [2], "imported"),
        ("class A { get x() {} }\na();", before(Negate(Name("b.x"))), [2], "only be read"),
        ("class A { #x; }\na();", before(Negate(Name("b.#x"))), [2], "private"),
        ("a();\nlet x = 1;", before(Negate(X)), [1], "before it is declared"),
        ("let x = 1;\na(x);", lambda n: [Replace(n, n, [])], [1], "not declared"),
        ("a();", before(Negate(Name("x y"))), [1], "not an expression"),
        ("a();", before(Comment("one\ntwo (")), [1], "syntax error"),
        ("a = 1;", lambda n: [SetValue(n, X), SetValue(n, SIDE)], [1], "clash"),
        ("pos.add(vel);", lambda n: [DivideMove(n, 2.0)], [1], "not known"),
        ("for (let i = 0; i < a.length; i++) { a.splice(i, 1); }", nearest_to("i"), [1], "index"),
    ],
)
def test_what_would_break_the_script_is_refused(source, make, lines, why):
    with pytest.raises(CannotSpell, match=why):
        edit(source, make, *lines)


def test_a_constant_of_another_script_is_not_assigned():
    with pytest.raises(CannotSpell, match="constant"):
        edit("a();", before(Negate(X)), 1, others={"index.html": "<script>const x = 1</script>"})


BALL = """\
export interface Point { x: number; y: number }
export class Ball {
  readonly radius = 4;
  way: 1 | -1 = 1;
  isUp = false;
  protected spin = 0;
  constructor(private speed: Point, public pos: Point, public home: Readonly<Point>) {}
  get left(): number { return this.pos.x - this.speed.x; }
}
"""
GAME = dedent("""\
    import { Ball, Point } from "./ball";
    export class Game {
      ball?: Ball;
      bricks: Point[] = [];
      private reach = 3; last: Ball | Point | null = null;
      step(ball: Ball, at: Point, x: number, margin: number, thing: unknown) {
        const { y, x: left } = at;
        const gap = Math.abs(y - x); // how far
        if (gap < margin) ball.pos.x = left + x;
        if (ball.pos.y < this.reach) (thing as Point).x = 0;
        this.bricks.forEach((brick, i) => {
          if (brick.x > x) this.bricks.splice(i, 1);
        });
        const hit = this.bricks.find((brick) => brick.y > 0);
        if (hit) {
          ball.pos.y = hit.y;
        }
      }
    }
    """)


def edit_game(make, line, tsconfig=TSCONFIG):
    return edit(
        GAME, make, line, name="game.ts", others={"ball.ts": BALL, "tsconfig.json": tsconfig}
    )


@pytest.mark.parametrize(
    ("code", "why"),
    [
        (Negate(Name("ball.radius")), "only be read"),
        (Negate(Name("ball.left")), "only be read"),
        (Negate(Name("ball.home.x")), "only be read"),
        (Negate(Name("ball.speed.x")), "private"),
        (Assign(X, Name("this.ball.spin")), "protected"),
        (Assign(X, Name("hit.width")), "not declared"),
        (Assign(X, Name("this.last.radius")), "not declared"),
        (Assign(X, Name("WIDTH")), "not declared"),
        (Assign(Local("rest x", "this"), 0.0), "not declared"),
        (Assign(Name("ball.way"), X), "type"),
        (Assign(X, SIDE), "type"),
    ],
)
def test_what_typescript_forbids_is_refused(code, why):
    with pytest.raises(CannotSpell, match=why):
        edit_game(before(code), 16)


def test_a_private_member_is_left_unused_only_if_the_project_allows_it():
    with pytest.raises(CannotSpell, match="reach would be left unused"):
        edit_game(lambda n: [SetValue(n, SIDE)], 10)
    lax = '{ "include": ["src/*"], /* "noUnusedLocals": true */ }'
    assert "if (x > 0) (thing" in edit_game(lambda n: [SetValue(n, SIDE)], 10, lax)


def test_patched_typescript_compiles(node_tools, tmp_path):
    cases = [
        (lambda n: [SetValue(n, SIDE)], 9, "const { x: left } = at;\n    // how far\n"),
        (before(Negate(Name("this.ball.pos.x"))), 16, "this.ball!.pos.x = -this.ball!.pos.x;"),
        (before(Negate(Name("thing.y"))), 16, "(thing as Point).y = -(thing as Point).y;"),
        (before(Assign(Name("this.ball?.pos.x"), X)), 16, "this.ball!.pos.x = x;"),
        (before(Negate(Name("ball.way"))), 16, "ball.way *= -1;"),
        (before(Assign(X, op("*", Name("ball.isUp"), Name("hit.x")))), 16, "(ball.isUp) * hit.x"),
        (before(Assign(X, Name("hit.x"))), 15, "x = hit!.x;"),
        (nearest_to("brick.x"), 11, "const i = this.bricks.indexOf(brick);"),
        (nearest_to("hit.x"), 14, "Math.abs(hit.x - x)"),
        (lambda n: repeat(n, n), 15, "for (let step = 0; step < 2; step++) {"),
    ]
    for n, (make, line, wanted) in enumerate(cases):
        new = edit_game(make, line)
        assert wanted in new
        (tmp_path / f"game{n}.ts").write_text(new)
    (tmp_path / "ball.ts").write_text(BALL)
    (tmp_path / "tsconfig.json").write_text(TSCONFIG)
    command = [node_tools / ".bin" / "tsc", "-p", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.returncode) == ("", 0)
