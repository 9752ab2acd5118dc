//! Games in which play may go round, on finitely many positions.

use super::super::templates::Kind::*;
use super::{Family, HEAP};

const CYCLIC: Family = Family { has_cycles: true, ..HEAP };

pub static FAMILIES: [Family; 7] = [
    // Play shrinks the position, except in a corner that only splits lead to.
    Family {
        moves: &[
            "move @(n - k) for k in 1..${1,3} if n - k > 2\nmove @((n + ${0,2}) % 3) if n < ${1,3}",
            "move @(k) for k in 3..<n$(k)$?\nmove @(n / 2) if n < 3",
            "move @(n - ${1,2}) if n > 4\nmove @(n - 1) if n < 3\nmove @(2) if n == ${0,1}",
        ],
        splits: &[
            "move @(2) + @(2) if n > ${4,9}",
            "move @(n % 3) + @(n % 3) if n > 4 and $B",
            "move @(${0,2}) + @(${0,2}) + nim($s) if n == ${5,9}",
            "move @(n - 4) + 2 * @(${0,2}) if n == ${7,9}",
        ],
        step: "@(n - 2) for _ in 0..<int(n > 4)",
        tiny: "@($I % 6)",
        numbered: ("@(13 - #)", 14),
        starts: &["@(${6,14})"],
        ..CYCLIC
    },
    // The same on lists, where a lone heap is that corner.
    Family {
        parameters: &[("xs", List)],
        condition: "",
        claims: &["same @(sorted(xs))"],
        invariants: &[("total", "sum(xs)"), ("heaps", "len(xs)")],
        moves: &[
            "move @(replace(xs, i, k)) for (i, x) in enumerate(xs), k in 0..<x$(x k)$?\nmove @([total]) if heaps == 1 and total == ${0,1}",
            "move @(replace(xs, i, x - 1)) for (i, x) in enumerate(xs) if x > 0\nmove @(xs) if heaps == 1 and total < 2",
        ],
        most_lines: 1,
        splits: &[
            "let lone = ${1,4}\nmove @([lone]) + @([lone]) if total > max(lone, ${2,4})",
            "move @([total / 2]) + @([total / 2]) if total > ${2,4}$[| and heaps > 1]",
            "move @([2]) + @([${1,3}]) if total > 3 and $B",
            "move 2 * @([${0,2}]) if total > ${2,6}",
        ],
        step: "@([x / 2 for x in xs]) for _ in 0..<int(total > 0)",
        tiny: "@([$I % 2, $I % 3])",
        numbered: ("@([3 - # % 4, 3 - # / 4])", 16),
        starts: &["@([${2,4}, ${1,3}, ${0,2}])"],
        ..CYCLIC
    },
    // A graph on the numbers below 12.
    Family {
        moves: &[
            "move @((n * ${1,5} + ${0,5}) % ${3,12})$?",
            "move @($I % ${2,12}) if n > 0",
            "move @(n - ${1,2})",
            "move @(n) if n % ${2,5} == 1",
            "move @((n + k) % 7) for k in 1..2 if n % ${2,4} != 0",
        ],
        most_lines: 3,
        tiny: "@($s)",
        numbered: ("@(#)", 12),
        starts: &["@(${3,11})"],
        ..CYCLIC
    },
    // A heap with a few ways back up.
    Family {
        moves: &[
            "move @(n - k) for k in 1..${1,3}\nmove @(n + ${0,3}) if n == ${1,9}",
            "move @(n - ${1,2})\nmove @(n + 1) if n % ${2,5} == 1 and n < ${3,30}",
            "move @(k) for k in 0..<min(n, 3)\nmove @(n) if $B",
            "move @(n - 1) if n != ${1,4}\nmove @(n) if n == ${1,4}",
        ],
        tiny: "@($s)",
        ..CYCLIC
    },
    // A pursuit on a ring.
    Family {
        parameters: &[("mover", Int), ("other", Int)],
        condition: "",
        moves: &[
            "move @(other, (mover + k) % 4) for k in [1, ${1,3}] if mover != other",
            "move @(other, mover - 1) if mover > 0$[| and mover != other]",
            "move @(other, $I % 4) if mover + other > ${1,3}",
        ],
        step: "@(other, mover)",
        tiny: "@($I % 2, $I % 3)",
        numbered: ("@(# / 4, # % 4)", 16),
        starts: &["@($s, $s)"],
        ..CYCLIC
    },
    // Stones that may be passed between heaps, in any order.
    Family {
        parameters: &[("xs", List)],
        condition: "",
        claims: &["same @(sorted(xs))"],
        invariants: &[("total", "sum(xs)")],
        moves: &[
            "move @(replace(xs, i, x - 1)) for (i, x) in enumerate(xs) if x > ${0,1}\nmove @(xs) if total == ${1,3}",
            "move @(replace(xs, i, k)) for (i, x) in enumerate(xs), k in 0..<x$(x k)$?",
            "for (i, x) in enumerate(xs), (j, y) in enumerate(xs) if i != j and x > 0 and total $c ${1,4} {\n\
             move @(replace(replace(xs, i, x - 1), j, y + 1))\n}",
        ],
        step: "@([x / 2 for x in xs])",
        tiny: "@([$I % 2, $I % 2])",
        numbered: ("@([# % 3, # / 3])", 12),
        starts: &["@([${1,3}, ${1,2}, $I % 2])"],
        ..CYCLIC
    },
    Family {
        parameters: &[("n", Int), ("m", Int)],
        moves: &[
            "move @(n - 1, m)\nmove @((n + m) % ${3,8}, m) if n > ${0,3}",
            "move @(n * m % ${3,8}, m)$?",
            "move @(n - m, m)",
        ],
        step: "@(n - 2, m)",
        tiny: "@($s, 2)",
        numbered: ("@(#, 3)", 14),
        starts: &["@(${3,20}, $p)"],
        keyed: Some("@(${3,9}, #)"),
        ..CYCLIC
    },
];
