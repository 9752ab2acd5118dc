//! Games over every kind of argument, whose rules are random statements. Each move brings the end nearer.

use super::super::templates::Kind::*;
use super::{Family, HEAP, Style};

const FREE: Family = Family { style: Style::Free, ..HEAP };

pub static FAMILIES: [Family; 14] = [
    Family {
        moves: &["@(n - $p)", "@(n - $p)", "@(n / 2 - 1)"],
        splits: &[
            "@(n / 3 - 1) + @(n / 2 - $p)",
            "<v|sum(@($v) for $v in n - 4..<n - 1 if $B)>",
            "@(n - $p) + nim($s)",
        ],
        tiny: "@($s)",
        numbered: ("@(#)", 16),
        starts: &["@($s + 5)", "@(19)"],
        ..FREE
    },
    Family {
        parameters: &[("n", Int), ("z", Cells)],
        moves: &["@(n - 1, z - set([$P]))", "@(n - 2, $C)"],
        splits: &["sum(@(n - 2, canonical(part)) for part in regions(z))"],
        step: "@(n - 1, z)",
        tiny: "@($I % 3, cells(1, 2))",
        numbered: ("@(# % 4, cells(2, 1 + # / 4))", 8),
        starts: &["@(3, cells(2, 2))", "@(3, $C)"],
        ..FREE
    },
    Family {
        parameters: &[("n", Int), ("m", Int)],
        condition: "where min(n, m) >= 0",
        moves: &["@(n - $p, m)", "@(n, m - $p)", "@(n - 1, $I % 5)"],
        splits: &["@(n - $p, m) + @(0, m - 1)"],
        step: "@(n - 1, m)",
        tiny: "@($I % 2, $I % 2)",
        numbered: ("@(# / 4, # % 4)", 24),
        starts: &["@($s + 3, $s)", "@(7, 4)"],
        ..FREE
    },
    Family {
        parameters: &[("n", Int), ("xs", List)],
        condition: "where n >= -2",
        moves: &["@(n - $p, xs)"],
        splits: &["@(n - 2, xs) + @(n - 3 - $s, xs)"],
        step: "@(n - 2, xs)",
        tiny: "@($s - 1, [1, 3])",
        numbered: ("@(#, [1, 3])", 12),
        starts: &["@(12, [1, 3])", "@($s, $L)"],
        keyed: Some("@(4, [1, #])"),
        ..FREE
    },
    Family {
        parameters: &[("n", Int), ("xs", List), ("s", Set)],
        moves: &["@(n - $p, $L[0..1], s)", "@(n - 1, xs, $S & set(0..3))", "@(n - 2, [], set([]))"],
        step: "@(n - 1, xs, s)",
        tiny: "@($I % 3, [], set([1]))",
        numbered: ("@(# % 4, [# / 4], set([]))", 8),
        starts: &["@(3, [], set([]))", "@(4, $L, $S)"],
        ..FREE
    },
    Family {
        parameters: &[("t", Text)],
        condition: "where t != \"\"",
        moves: &["@(t[$p..])", "@(remove(t, $I % len(t)))"],
        splits: &["@(t[0..<len(t) / 2]) + @(t[len(t) / 2 + 1..])"],
        step: "@(t[1..])",
        tiny: "@(\"ab.a\"[$s..])",
        numbered: ("@(\"abaé.b\"[0..#])", 6),
        starts: &["@(\"abaé.b\")", "@($T[0..4] + \"a\")"],
        ..FREE
    },
    Family {
        parameters: &[("n", Int), ("p", Pair), ("b", Bool)],
        moves: &["@(n - $p, ($I % 3, p[0]), $B)", "@(n - 1, p, not b)"],
        step: "@(n - 1, p, b)",
        tiny: "@($I % 3, (1, 2), $B)",
        numbered: ("@(# / 2, (1, 2), # % 2 == 0)", 12),
        starts: &["@(5, (1, 2), true)", "@($s, $P, $B)"],
        ..FREE
    },
    Family {
        parameters: &[("n", Int), ("last", Maybe), ("e", Entry)],
        moves: &["@(n - $p, $s, e)", "@(n - 1, none, {n: $I % 2, at: $T[0..0]})", "@(n - 2, last, e)"],
        splits: &["@(n - 3, last, e) + @(0, none, e)"],
        step: "@(n - 1, last, e)",
        tiny: "@($I % 3, none, {n: 0, at: \"a\"})",
        numbered: ("@(# / 2, [none, 1][# % 2], {n: 0, at: \"a\"})", 8),
        starts: &["@(4, none, {n: 0, at: \"a\"})", "@($s, $M, $R)"],
        ..FREE
    },
    // These three mostly keep their sizes, and so get codes, which a later move may not fit.
    Family {
        parameters: &[("n", Int), ("xs", List)],
        moves: &[
            "@(n - 1, replace(xs, n % 3, $I % 3))",
            "@(n - 1, replace(replace(xs, $I % 3, $s - 1), $I % 3, xs[0]))",
            "@(n - 1, sorted(replace(xs, $I % 3, $s - 1)))",
            "@(n - $p, reversed(sorted([xs[0], xs[1], $s])))",
            "@(n - 2, sorted(xs))",
            "@(n - 1, if n == 2 then xs + [0] else xs)",
        ],
        splits: &["@(n - 2, xs) + @(n - 3, sorted([xs[2], n % 2, xs[0]]))"],
        step: "@(n - 1, xs)",
        tiny: "@($I % 3, [0, 1, 1])",
        numbered: ("@(# % 4, [0, # / 4, 2])", 12),
        starts: &["@(7, [0, 1, 2])", "@(6, [2, 2, 0])", "@(6, [1, 0, 2])"],
        ..FREE
    },
    Family {
        parameters: &[("n", Int), ("t", Text)],
        moves: &["@(n - 1, replace(t, n % 3, \"ab石\"[$I % 3]))", "@(n - $p, reversed(t))", "@(n - 1, t[1..] + t[0])"],
        step: "@(n - 1, t)",
        tiny: "@($I % 3, \"aab\")",
        numbered: ("@(# % 4, [\"aab\", \"b.a\"][# / 4])", 8),
        starts: &["@(7, \"aba\")", "@(6, \"abc\" + $T[0..0])"],
        ..FREE
    },
    Family {
        parameters: &[("n", Int), ("grid", Nested)],
        moves: &[
            "@(n - 1, replace(grid, n % 2, replace(grid[n % 2], $I % 2, $s)))",
            "@(n - $p, reversed(grid))",
            "@(n - 1, replace(grid, $I % 2, replace(grid[$I % 2], n % 2, 1)))",
            "@(n - 1, [grid[0], if n == 2 then [0, 0, 1] else grid[0]])",
        ],
        step: "@(n - 1, grid)",
        tiny: "@($I % 3, [[0, 1], [1, 0]])",
        numbered: ("@(# % 4, [[0, # / 4], [1, 0]])", 8),
        starts: &["@(6, [[0, 1], [2, 0]])"],
        ..FREE
    },
    // Its sets outgrow a mask.
    Family {
        parameters: &[("n", Int), ("s", Set)],
        moves: &["@(n - $p, s | set([n + ${0,62}]))", "@(n - 1, s - set([$s]))", "@(n - 2, s xor set([$s]))"],
        splits: &[
            "$p * @(n - 3, s)",
            "sum(@(n - 3, set([x])) for x in list(s)[0..1])",
            "@(n - 4, s) * $s + $s * @(n - 3, set([]))",
        ],
        step: "@(n - 1, s)",
        tiny: "@($I % 3, set([1]))",
        numbered: ("@(# % 4, set([# / 4]))", 8),
        starts: &["@(5, set([0, 2]))", "@(4, $S)"],
        ..FREE
    },
    Family {
        parameters: &[("n", Int), ("turn", Text), ("balance", Int)],
        moves: &[
            "@(n - $p, \"AB\"[n % 2], balance - 1)",
            "@(n - 1, turn, ($I % 5 - 2))",
            "@(n - 2, $T[0..0], -balance)",
        ],
        step: "@(n - 1, turn, balance)",
        tiny: "@($I % 3, \"A\", 0)",
        numbered: ("@(# / 2, \"A\", -(# % 2))", 10),
        starts: &["@(6, \"A\", 0)"],
        ..FREE
    },
    Family {
        condition: "where n >= 9223372036854775800",
        moves: &["@(n - $p)", "@(n - 1 - n % 3)"],
        tiny: "@(9223372036854775801 + $s)",
        numbered: ("@(9223372036854775800 + #)", 10),
        starts: &["@(9223372036854775807)", "@(9223372036854775805 + $s + $s)"],
        ..FREE
    },
];
