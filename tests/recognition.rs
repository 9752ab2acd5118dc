//! Known rules and their mutations against `--plain`: a rule that differs anywhere must not get another's theorem.

use fastrand::Rng;
use grundy::{Mode, Solver};

const ONE_HEAP: [&str; 16] = [
    "move g(n - k) for k in [1 + #, 2 + #, 7]",
    "move g(n - k) for k in 1 + #..n - #",
    "move g(left) for left in #..<n",
    "move g(n - k) for k in 1..n if k not in [#, 2 + #]",
    "move g(n - k) for k in 1..min(n, 300 + #)",
    "move g(a) + g(n - k - a) for k in 1..1 + #, a in #..n - k",
    "move g(a) + g(n - a) for a in 1 + #..(n - #) / 2",
    "move g(a) + g(n - a) for a in 1..<n if a != n - a + #",
    "move g(n - 1 - # - a) + g(a) for a in #..n - 4 if 2 * a >= n - 2",
    "move g(a) + g(n - 2 - a) for a in #..n - 2 - #",
    "move g(n - 3) if n > 9 * #",
    "move g(n - 2) if n >= 2 and n != 20 + #",
    "move 0 if n == 10 * # + 1",
    "return if n < 3 * #",
    "var k = 1 + #; while k <= n - # { move g(n - k); k += 1 }",
    "move g(k) for k in 0..# if k < n",
];

const TWO_HEAPS: [&str; 8] = [
    "move g(x - k, y) for k in 1..x",
    "move g(x, left) for left in 0..<y",
    "move g(x - k, y - k) for k in 1..max(x, y)",
    "move g(x - k, y - k) for k in 1 + #..min(x, y)",
    "move g(x - k, y) for k in [2, 3 + #]",
    "move g(x, y - k) for k in 1..y if k != 1 + #",
    "move g(x - 1, y) if y > #",
    "move g(x - k, y) for k in 1..x + y - #",
];

fn lines(rng: &mut Rng, choices: &[&str], count: usize) -> String {
    let chosen: Vec<&str> = (0..count).map(|_| choices[rng.usize(..choices.len())]).collect();
    chosen
        .join("\n")
        .chars()
        .map(|one| if one == '#' { ['0', '0', '0', '1', '2', '3'][rng.usize(..6)] } else { one })
        .collect()
}

/// Gives the default road's statistics.
fn check(rule: &str, queries: &str) -> String {
    let (code, mut fast) = (format!("{rule}\n{queries}"), Solver::new(Mode::Fast));
    assert_eq!(fast.run(&code).unwrap(), Solver::new(Mode::Plain).run(&code).unwrap(), "{code}");
    fast.statistics()
}

#[test]
fn rules_for_one_heap_agree_with_plain() {
    let (mut rng, mut recognised, mut proved) = (Rng::with_seed(5), 0, 0);
    for _ in 0..250 {
        let (floor, count) = (["0", "0", "1", "3"][rng.usize(..4)], rng.usize(1..4));
        let rule = format!("game g(n) where n >= {floor} {{\n{}\n}}", lines(&mut rng, &ONE_HEAP, count));
        let report = check(&rule, "[sg(g(n)) for n in 3..150]");
        recognised += usize::from(report.contains("kernel") || report.contains("theorem"));
        // What is proved from the first heaps must hold of later ones, by plain search.
        let found = Solver::new(Mode::Fast).run(&format!("{rule}\nperiod(g(n) for n in 3..100)")).unwrap();
        if found.contains("proved: true") {
            proved += 1;
            let claim =
                "assert sg(g(n + r.period)) == sg(g(n)) + r.saltus for n in 3 + r.preperiod..200 if r.period < 100";
            Solver::new(Mode::Plain)
                .run(&format!("{rule}\nlet r = {found}{claim}"))
                .unwrap_or_else(|error| panic!("{rule}\n{error}"));
        }
    }
    assert!(recognised > 80 && proved > 60, "{recognised} recognised, {proved} proved");
}

#[test]
fn rules_for_two_heaps_agree_with_plain() {
    let (mut rng, mut wythoff, mut sums) = (Rng::with_seed(6), 0, 0);
    for round in 0..200 {
        let (kept, count) = (if round % 2 == 0 { TWO_HEAPS[..2].join("\n") } else { String::new() }, rng.usize(1..3));
        let rule = format!(
            "game g(x, y) where x >= 0 and y >= {} {{\n{kept}\n{}\n}}",
            u8::from(round % 7 == 0),
            lines(&mut rng, &TWO_HEAPS, count)
        );
        let report =
            check(&rule, "[wins(g(x, y)) for x in 0..14, y in 1..14]\n[sg(g(x, y)) for x in 0..14, y in 1..14]");
        wythoff += usize::from(report.contains("golden ratio"));
        sums += usize::from(report.contains("Bouton") || report.contains("kernel"));
    }
    assert!(wythoff > 10 && sums > 20, "{wythoff} of Wythoff's, {sums} sums");
}

#[test]
fn moves_from_a_large_heap_come_in_the_rules_order() {
    let mut rng = Rng::with_seed(7);
    for _ in 0..60 {
        let count = rng.usize(1..3);
        let rule = format!("game g(n) where n >= 0 {{\n{}\n}}", lines(&mut rng, &ONE_HEAP, count));
        let claim = "for n in 4200..4201, v in [0, 1, 2000] { assert moves_to(g(n), v) == [p for p in moves(g(n)) if sg(p) == v] }";
        Solver::new(Mode::Fast).run(&format!("{rule}\n{claim}")).unwrap_or_else(|error| panic!("{rule}\n{error}"));
    }
}

#[test]
fn the_kernel_agrees_with_compiled_search_where_values_are_sparse() {
    // The call to `abs` keeps the second rule from being recognised.
    let rules = "game g(n) { move g(a) + g(n - a) for a in 1..<n if a < n - a }\ngame h(n) { move h(a) + h(abs(n - a)) for a in 1..<n if a < n - a }";
    let mut solver = Solver::new(Mode::Fast);
    solver.run(&format!("{rules}\nassert sg(g(n)) == sg(h(n)) for n in 0..40_000")).unwrap();
    assert!(
        solver.statistics().contains("kernel (one heap)") && solver.statistics().contains("native code"),
        "{}",
        solver.statistics()
    );
}

#[test]
fn a_huge_heap_with_no_theorem_is_refused() {
    let error = Solver::new(Mode::Fast).run("sg(grundys_game(10 ** 100))").unwrap_err();
    assert!(error.exit_status() == 3 && error.to_string().contains("no theorem"), "{error}");
}
