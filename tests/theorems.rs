//! Every closed form against `--plain`, on seeded random positions, with a check that the theorem was really used.

use fastrand::Rng;
use grundy::{Mode, Solver};

fn check(method: &str, queries: &[&str], position: impl Fn(&mut Rng) -> String) {
    let mut rng = Rng::with_seed(1);
    let mut plain = Solver::new(Mode::Plain);
    let mut fast = Solver::new(Mode::Fast);
    for _ in 0..250 {
        let position = position(&mut rng);
        let code = queries.join("\n").replace('#', &position).replace('@', &rng.u8(0..14).to_string());
        assert_eq!(fast.run(&code).unwrap(), plain.run(&code).unwrap(), "{code}");
    }
    assert!(fast.statistics().contains(method), "{}", fast.statistics());
    assert!(!plain.statistics().contains("theorem (") && !plain.statistics().contains("native"));
}

const WINNERS: &[&str] = &["wins(#)", "winning_moves(#)", "best_move(#)", "len(winning_moves(#))"];
const EVERYTHING: &[&str] = &["sg(#)", "wins(#)", "winning_moves(#)", "moves_to(#, @)", "best_move(# + nim(@))"];
const LENGTHS: &[&str] = &["steps(#)", "remoteness(#)"];

fn heaps(rng: &mut Rng, most: usize, largest: u8) -> String {
    format!("{:?}", (0..rng.usize(0..=most)).map(|_| rng.u8(0..=largest)).collect::<Vec<_>>())
}

#[test]
fn nim() {
    check("Bouton", EVERYTHING, |rng| format!("nim({})", heaps(rng, 4, 20)));
    check("Bouton", LENGTHS, |rng| format!("nim({})", rng.u8(0..20)));
    check("Bouton", &["nim([@, 3]) in moves(#)"], |rng| format!("nim([{}, {}])", rng.u8(0..14), rng.u8(2..6)));
}

#[test]
fn bash() {
    check("remainder", EVERYTHING, |rng| format!("bash({}, {})", heaps(rng, 3, 40), rng.u8(0..15)));
    check("remainder", LENGTHS, |rng| format!("bash({}, {})", rng.u8(0..40), rng.u8(0..8)));
}

#[test]
fn wythoff() {
    check("golden ratio", EVERYTHING, |rng| format!("wythoff({}, {})", rng.u8(0..30), rng.u8(0..30)));
}

#[test]
fn misere_nim() {
    let queries = [WINNERS, &["sg(#)", "moves_to(#, @ % 4)"]].concat();
    check("misère Nim", &queries, |rng| {
        let largest = rng.u8(1..7);
        format!("anti_nim({} + [1])", heaps(rng, 4, largest))
    });
}

#[test]
fn moore() {
    check("Moore", EVERYTHING, |rng| format!("moore({}, {})", heaps(rng, 3, 5), rng.u8(1..5)));
    check("Moore", WINNERS, |rng| format!("moore({}, {})", heaps(rng, 5, 2), rng.u8(2..4)));
}

#[test]
fn staircase() {
    check("odd stairs", EVERYTHING, |rng| format!("staircase({})", heaps(rng, 4, 4)));
}

#[test]
fn lasker() {
    check("Lasker", EVERYTHING, |rng| format!("lasker({})", heaps(rng, 2, 60)));
    check("Lasker", &["[moves_to(#, v) for v in 0..70]"], |rng| format!("lasker({})", rng.u8(0..66)));
}

#[test]
fn fibonacci_nim() {
    check("Zeckendorf", EVERYTHING, |rng| format!("fibonacci_nim({}, {})", rng.u8(0..60), rng.i8(-1..60)));
}

#[test]
fn euclid() {
    check("continued fraction", &[EVERYTHING, LENGTHS].concat(), |rng| {
        format!("euclid({}, {})", rng.u8(0..70), rng.u8(0..25))
    });
}

#[test]
fn every() {
    let game = |rng: &mut Rng| match rng.u8(0..4) {
        0 => format!("bash({}, 2)", rng.u8(0..8)),
        1 => format!("kayles({})", rng.u8(0..5)),
        2 => format!("subtraction({}, [1, 4])", rng.u8(0..9)),
        _ => format!("nim({}) + nim(1)", rng.u8(0..3)),
    };
    check("Every-SG", &[WINNERS, LENGTHS].concat(), |rng| {
        format!("every([{}])", (0..rng.usize(0..4)).map(|_| game(rng)).collect::<Vec<_>>().join(", "))
    });
}

#[test]
fn a_users_game_does_not_inherit_a_theorem_by_its_name() {
    let code = "game nim(n) { move nim(n - 1) if n > 0 }\n(sg(nim(5)), wins(misere(nim(2) + nim(2))))";
    assert_eq!(Solver::new(Mode::Fast).run(code).unwrap(), "(1, true)\n");
}
