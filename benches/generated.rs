//! Seeded rules for the benchmark of regret. Each reads one number, its size, and every move brings the end nearer.

use fastrand::Rng;

/// In these texts, `#` is a number from 1 to 9.
struct Family {
    head: &'static str,
    moves: &'static [&'static str],
    /// Only a value can be asked of a game with these.
    splits: &'static [&'static str],
    largest: &'static str,
    /// Any position up to that one, and the clauses that go through them.
    each: (&'static str, &'static str),
}

const FAMILIES: [Family; 4] = [
    Family {
        head: "g(n) where n >= 0",
        moves: &[
            "move g(n - k) for k in [1, #, 1#]",
            "move g(n - k) for k in #..##",
            "move g(n - k * k) for k in 1..isqrt(n)",
            "move g(n - k) for k in #..n / 2",
            "move g(n / k) for k in 2..1# if n > 0",
            "move g(n - 1 - n % 1#)",
            "move g(n - d) for d in divisors(n) if d < n",
            "move g(n - p) for p in primes(n)",
            "move g(n - k) for k in 1..n if k % # != n % 3",
            "move g(n - (1 << k)) for k in 0..<bit_length(n)",
        ],
        splits: &["move g(a) + g(n - # - a) for a in 0..(n - 9) / 2", "move g(n / 2) + g(n / 3) if n > #"],
        largest: "g(size)",
        each: ("g(n)", "n in 0..size"),
    },
    Family {
        head: "g(a, b) where a >= 0 and b >= 0",
        moves: &[
            "move g(a - k, b) for k in 1..a",
            "move g(a, b - k) for k in 1..b",
            "move g(a - k, b - # * k) for k in 1..a",
            "move g(a - k, b - k) for k in 1..min(a, b)",
            "move g(a - 2, b + 1); move g(a + 1, b - 2)",
            "move g(a - k, b) for k in 1..#; move g(a, b - 1)",
            "move g(a - k, min(k, b)) for k in 1..min(a, 2 * b)",
            "move g(a - k * b, b) for k in 1..# if b > 0",
            "move g(a - k, b - j) for k in 1..2, j in 0..#",
        ],
        splits: &["move g(k, b / 2) + g(a - k, b / 2) for k in 1..a / 2"],
        largest: "g(size, size)",
        each: ("g(a, b)", "a in 0..size, b in 0..size"),
    },
    Family {
        head: "g(n, last) where n >= 0",
        moves: &[
            "move g(n - k, k) for k in 1..1# if k != last",
            "move g(n - k, 1 - last % 2) for k in [1, #]",
            "move g(n - k, k % 5) for k in 1..last + #",
            "move g(n - 1 - last, (last + 1) % 1#)",
        ],
        splits: &["move g(n / 2, last) + g(n / 4, 0) if n > #"],
        largest: "g(size, 0)",
        each: ("g(n, last)", "n in 0..size, last in 0..4"),
    },
    Family {
        head: "g(xs)",
        moves: &[
            "move g(sorted(replace(xs, i, k))) for i in 0..3, k in 0..<xs[i]",
            "move g(replace(xs, i, xs[i] - k)) for i in 0..3, k in [1, #] if k <= xs[i]",
            "move g([x - k for x in xs]) for k in 1..min(xs)",
            "move g([min(x, k) for x in xs]) for k in 0..<max(xs)",
        ],
        splits: &["move g([x / 2 for x in xs]) + g([0, 0, 0, xs[0] / 3]) if sum(xs) > #"],
        largest: "g([size] * 4)",
        each: ("g([a, b, size, size])", "a in 0..size, b in 0..size"),
    },
];

pub fn rule(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let family = &FAMILIES[[0, 0, 1, 1, 2, 3][seed as usize % 6]];
    let mut lines: Vec<&str> = (0..rng.usize(1..=3)).filter_map(|_| rng.choice(family.moves).copied()).collect();
    let query = ["sg(@)", "sg(@)", "int(wins(@))", "int(wins(@))", "int(wins(misere(@)))", "steps(@)"][rng.usize(..6)];
    if query == "sg(@)" && rng.bool() {
        lines.extend(rng.choice(family.splits));
    }
    let body: String = lines.join("; ").chars().map(|one| if one == '#' { rng.char('1'..='9') } else { one }).collect();
    let (position, clauses) = family.each;
    let asked = match rng.bool() {
        true => query.replace('@', family.largest),
        false => format!("sum({} for {clauses})", query.replace('@', position)),
    };
    format!("let size = read_int(); game {} {{ {body} }}; {asked}", family.head)
}
