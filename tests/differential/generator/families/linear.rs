//! Games on counters, of the shapes that recognition, the kernels and the sweep look for, and near misses.

use super::super::templates::Kind::*;
use super::{Family, HEAP, Style};

const LINEAR: Family = Family { style: Style::Linear, ..HEAP };

pub static FAMILIES: [Family; 7] = [
    // Few takes, so that long lines of play are cheap.
    Family {
        moves: &[
            "move @(n - ${1,3})",
            "move @(n - 1)",
            "move @(n - k) for k in [${1,2}, ${3,5}, ${4,9}]",
            "move @(n - ${1,5}) if n $c ${2,40}",
            "move @(n - ${1,4}) if n % ${2,5} $c 1",
            "move @(n / ${2,3}) if n > 0",
            "move @(n - 1 - (if n > ${6,60} then $K % 4 else 0))",
            "move @(n - 2) if n > 2 and $[|not ]wins(@(n - 3))",
        ],
        numbered: ("@(#)", 100),
        starts: &["@(${20,200})", "@(${20,200})", "@(${20,200})", "@(${20,200})", "@(${1100,1500})"],
        ..LINEAR
    },
    // Runs of takes, and splits as in octal games.
    Family {
        moves: &[
            "move @(n - k) for k in 1..${1,14}",
            "move @(k) for k in 0..<n",
            "move @(n - k) for k in ${1,4}..n / ${1,3}",
            "move @(n - k) for k in 1..n if k != ${1,5} and k != ${2,7}",
            "move @(n - ${1,3})",
            "move 0 if n == ${1,3}",
            "move @(n - 2) if n > 2",
            "var k = 1\nwhile k <= min(n, ${2,6}) { move @(n - k); k += 1 }",
            "move @(n - k) for k in 1..n if n < ${3,20}",
        ],
        splits: &[
            "if n > 5 {\nvar parts = [@(n - ${1,5})]\nparts += [@(k) for k in 0..n % 3]$?\nmove sum(parts)\n}",
            "if n > 3 {\nvar parts = $[0|nim(n % 3)]\nparts += @(n / k) for k in 2..3$(k)$?\nmove parts\n}",
            "move @(a) + @(n - k - a) for k in [${1,3}], a in 0..n - k",
            "move @(a) + @(n - k - a) for k in 1..2, a in $[0|1]..(n - k) / 2",
            "move @(a) + @(n - a) for a in 1..<n$[| if 2 * a != n]",
            "move @(a) + @(n - 1 - a) for a in 1..<n - 1",
            "move @(a) + @(b) + @(n - 3 - a - b) for a in 1..n / 3, b in a..(n - 3 - a) / 2",
        ],
        tiny: "@($I % 7)",
        numbered: ("@(#)", 24),
        ..LINEAR
    },
    // Takes that go on for ever, some of which change late.
    Family {
        moves: &[
            "move @(n - k * k) for k in 1..isqrt(n)",
            "move @(n - k * k - (if k > ${2,24} then $K % 4 else 0)) for k in 1..isqrt(n)",
            "move @(n - k * k) for k in 1..isqrt(n) if k < ${2,24} or k % 3 != $K",
            "move @(n - k * (k + 1) / 2) for k in 1..isqrt(n)",
            "move @(n - k) for k in primes(min(n, ${9,40}))",
            "var k = 1\nwhile k * k <= n { move @(n - k * k); k += ${1,2} }",
        ],
        most_lines: 1,
        numbered: ("@(#)", 60),
        starts: &["@(${30,300})"],
        ..LINEAR
    },
    Family {
        parameters: &[("a", Int), ("b", Int)],
        condition: "where a >= 0 and b >= 0",
        moves: &[
            "move @(k, b) for k in 0..<a\nmove @(a, k) for k in 0..<b",
            "move @(k, b) for k in 0..<a\nmove @(a, k) for k in 0..<b\nmove @(a - k, b - k) for k in 1..min(a, b)",
            "move @(a - k, b) for k in 1..${1,4}\nmove @(a, b - k) for k in 1..${1,4}",
            "move @(a - ${1,2} * k, b - ${0,2} * k) for k in 1..a",
            "move @(a - k, $[1|2] * k) for k in 1..min(a, b + 1)",
            "move @(a - i, b - j) for i in 0..3, j in 0..3 if i + j > 0",
            "move @(a - 2, b + 1)\nmove @(a, b - ${1,2})",
            "move @(a - j, b - k) for j in 1..a, k in 0..b if abs($[j|2 * j|j - 1] - k) $[<|<=|==] ${0,2}",
            "move @(j, k) for j in 0..<a, k in j - ${0,2}..j + 1 if k <= b and k != ${0,3}",
            "move @(a, b - k) for k in 1..b if a $c ${1,5} + $K",
        ],
        splits: &[
            "move @(k, b) + @(a - k, b) for k in 1..<a\nmove @(a, k) + @(a, b - k) for k in 1..<b",
            "move @(a, k) + @(a, b - 1 - k) for k in 0..<b",
        ],
        step: "@(a - 1, b)",
        tiny: "@($I % 2, $I % 3)",
        numbered: ("@(# / 5, # % 5)", 35),
        starts: &["@(${3,11}, ${3,11})"],
        ..LINEAR
    },
    Family {
        parameters: &[("a", Int), ("b", Int), ("c", Int)],
        condition: "where min(a, b, c) >= 0",
        moves: &[
            "for k in 1..${1,5} { move @(a - k, b, c); move @(a, b - k, c); move @(a, b, c - k) }",
            "move @(k, b, c) for k in 0..<a\nmove @(a, k, c) for k in 0..<b\nmove @(a, b, k) for k in 0..<c",
            "move @(a - k, b - k, c) for k in 1..a\nmove @(a, b - k, c - k) for k in 1..c\nmove @(a, b, c - 1)",
            "move @(a - k, b - k, c - k) for k in 1..min(a, b, c)",
            "move @(a - 1, b, c + ${0,1})\nmove @(a, b - 1, c)",
        ],
        step: "@(a, b, c - 1)",
        tiny: "@($I % 2, 1, $I % 3)",
        numbered: ("@(# / 9, # / 3 % 3, # % 3)", 27),
        starts: &["@(${2,4}, ${2,4}, ${2,5})"],
        ..LINEAR
    },
    // A parameter that picks the rule.
    Family {
        parameters: &[("n", Int), ("m", Int)],
        moves: &[
            "move @(n - k, m) for k in 1..m",
            "move @(n - k, m) for k in [1, m, m + ${1,3}]",
            "move @(n - m, m)\nmove @(n - ${1,3}, m)",
            "move @(n - k * k, m) for k in 1..isqrt(n) if k != m",
            "move @(n - 1 - $I % m, m)",
        ],
        splits: &["move @(a, m) + @(n - m - a, m) for a in 0..(n - m) / 2"],
        step: "@(n - 1, m)",
        tiny: "@($I % 6, 2)",
        numbered: ("@(#, 3)", 30),
        starts: &["@(${8,40}, $p)"],
        keyed: Some("@(${5,16}, #)"),
        ..LINEAR
    },
    Family {
        parameters: &[("n", Int), ("takes", List)],
        moves: &["move @(n - k, takes) for k in takes", "move @(n - k, takes) for k in takes$(k)$?"],
        most_lines: 1,
        step: "@(n - 1, takes)",
        tiny: "@($I % 6, [1, 2])",
        numbered: ("@(#, [1, 3, 4])", 50),
        starts: &["@(${8,90}, [$p, ${2,7}])", "@(${8,50}, list(1..${3,14}))"],
        keyed: Some("@(${5,20}, [1, #])"),
        ..LINEAR
    },
];
