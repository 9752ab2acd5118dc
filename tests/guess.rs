//! Each formula that `guess` finds is pasted into an assertion over ten times the range.

use grundy::{Mode, Solver};

const RULES: &str = "
game divide(n) { move divide(n - d) for d in divisors(n) if d < n }
game head(i) { move sum(head(j) for j in others) for k in 0..2, others in combinations(0..<i, k) }
game fresh(n, used) { move fresh(n - k, used | set([k])) for k in 1..n if k not in used }
game lower(n) { move lower(n / p) for p in factors(n); move lower(d) for d in divisors(n) if d < n }";

/// `#` in the clauses is the size.
fn found(item: &str, clauses: &str, size: usize) -> String {
    let mut solver = Solver::new(Mode::Fast);
    let formula = solver
        .run(&format!("{RULES}\nprint(guess({item} {}).formula)", clauses.replace('#', &size.to_string())))
        .unwrap();
    let claim = format!("assert ({item}) == ({}) {}", formula.trim(), clauses.replace('#', &(10 * size).to_string()));
    solver.run(&claim).unwrap_or_else(|error| panic!("{error}"));
    format!("{item}: {formula}")
}

#[test]
fn formulas_hold_at_ten_times_the_range() {
    let formulas = [
        found("sg(bash(n, 4))", "for n in 0..#", 60),
        found("sg(bash(n, m))", "for n in 0..#, m in 1..#", 20),
        found("wins(subtraction(n, [1, 3, 4]))", "for n in 0..#", 60),
        found("sg(subtraction(n, [2, 4, 7]))", "for n in 0..#", 100),
        found("sg(lasker(n))", "for n in 0..#", 60),
        found("sg(nim([a, b]))", "for a in 0..#, b in 0..#", 12),
        found("wins(nim([a, b, c]))", "for a in 0..#, b in 0..#, c in 0..#", 6),
        found("wins(wythoff(a, b))", "for a in 0..#, b in 0..#", 30),
        found("wins(fibonacci_nim(n, n - 1))", "for n in 2..#", 200),
        found("sg(divide(n))", "for n in 1..#", 200),
        found("sg(head(i))", "for i in 0..#", 40),
        found("sg(lower(n))", "for n in 1..#", 100),
    ];
    insta::assert_snapshot!(formulas.concat());
}

#[test]
fn a_formula_for_takes_that_never_repeat() {
    // The game's states grow too fast for ten times the range, where its value is the most distinct parts that fit.
    let mut solver = Solver::new(Mode::Fast);
    let formula = solver.run(&format!("{RULES}\nprint(guess(fresh(n, set([])) for n in 0..40).formula)")).unwrap();
    assert_eq!(formula, "(isqrt(8 * n + 1) - 1) / 2\n");
}

#[test]
fn no_formula_is_better_than_a_long_one() {
    for items in [
        "grundys_game(n) for n in 0..300",
        "pow_mod(3, n * n + 7, 1_000_003) % 4 for n in 0..300",
        "n for n in 0..3",
        "n % 50 * 7 % 31 for n in 0..110",
    ] {
        assert_eq!(Solver::new(Mode::Fast).run(&format!("guess({items})")).unwrap(), "none\n", "{items}");
    }
}
