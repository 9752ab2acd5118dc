//! What Python, C++ and Rust hands type. Each line of `habits.txt` is a mistake, and words that its hint must have.

mod support;

use grundy::{Mode, Solver};
use support::read;

/// The names that advice speaks of.
const CAST: &str = r#"
    var xs = [3, 1, 2]; var ys = [4]; var grid = [[0, 1]]; var pair = (1, 2); var s = set([1]); var text = "a b"
    var a = 7; var b = 2; var c = true; var i = 1; var m = 11; var n = 5; var x = 1; var p = nim(3)
"#;

/// Pieces that are no code by themselves: a mark, a keyword, or a command.
fn is_code(piece: &str) -> bool {
    piece.contains(char::is_alphanumeric)
        && !piece.chars().all(|mark| mark.is_alphabetic() || mark == '_')
        && !["else if", "grundy reference"].contains(&piece)
}

fn assert_that_it_runs(advice: &str) {
    for piece in advice.split('`').skip(1).step_by(2).filter(|piece| is_code(piece)) {
        if let Err(error) = Solver::new(Mode::Plain).run(&format!("{CAST}\n{piece}")) {
            assert!(error.to_string().contains("the input ended"), "{advice}\n{error}");
        }
    }
}

#[test]
fn each_habit_gets_advice_that_fits_and_runs() {
    let mut wrong = Vec::new();
    for line in read("tests/habits.txt").lines() {
        let (code, words) = line.split_once("  ⇒ ").unwrap();
        let error = Solver::new(Mode::Plain).run(&code.replace('⏎', "\n")).expect_err(code).to_string();
        let advice = error.split_once("help: ").map_or("", |(_, advice)| advice);
        if !advice.contains(words) {
            wrong.push(format!("{code}: {advice}"));
        }
        assert_that_it_runs(advice);
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn all_advice_on_borrowed_names_runs() {
    let source = read("src/syntax/borrowed.rs");
    let names = source.lines().filter_map(|line| line.strip_prefix("    (\"")?.split(['"', ' ']).next());
    let mut count = 0;
    for name in names {
        for code in [format!("{name}(1, 2, 3)"), format!("[].{name}()")] {
            let Err(error) = Solver::new(Mode::Plain).run(&code) else { continue };
            if error.to_string().contains("is not defined") || error.to_string().contains("no methods") {
                assert_that_it_runs(error.to_string().split_once("help: ").unwrap().1);
                count += 1;
            }
        }
    }
    assert!(count > 100, "{count}");
}
