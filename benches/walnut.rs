//! Laws against Walnut, which checks each saved proof. `WALNUT` names the folder of its compiled classes.

use std::path::Path;
use std::process::Command;

use crate::timing::{ONE_THREAD, best, grundy};

const ROOK: &str = "move g(k, b) for k in 0..<a; move g(a, k) for k in 0..<b";

/// Each one's name, rule, and the item of its law.
fn laws() -> Vec<(&'static str, String, &'static str)> {
    let pair = |moves: &str| format!("game g(a, b) {{ {ROOK}; {moves} }}");
    let near = |gap: u8| pair(&format!("move g(a - j, b - k) for j in 1..a, k in 1..b if abs(j - k) < {gap}"));
    let winners = "wins(g(a, b)) for a in 0.., b in 0..";
    vec![
        ("Wythoff", near(1), winners),
        ("misère Wythoff", near(1), "wins(misere(g(a, b))) for a in 0.., b in 0.."),
        ("Wythoff, takes 1 apart", near(2), winners),
        ("Wythoff, takes 2 apart", near(3), winners),
        ("two heaps, values", pair(""), "g(a, b) for a in 0.., b in 0.."),
        ("Mark", "game g(n) { move g(n - 1) if n > 0; move g(n / 2) if n > 0 }".to_owned(), "g(n) for n in 0.."),
        (
            "sharing Nim",
            "game g(a, b, c) { for k in 1..a + b + c { move g(a + k, b - k, c) if a + k <= b - k\n\
             move g(a + k, b, c - k) if a + k <= c - k; move g(a, b + k, c - k) if b + k <= c - k\n\
             move g(a - k, b + k, c) if b + k <= a - k; move g(a - k, b, c + k) if c + k <= a - k\n\
             move g(a, b - k, c + k) if c + k <= b - k } }"
                .to_owned(),
            "wins(g(a, b, c)) for a in 0.., b in 0.., c in 0..",
        ),
    ]
}

pub fn run(scratch: &Path) {
    let classes = std::env::var("WALNUT").expect("WALNUT names the folder of Walnut's classes");
    println!("| Law | Numeration | Claims | Walnut, s | grundy, s | Ratio |\n|---|---|--:|--:|--:|--:|");
    for (index, (name, rule, item)) in laws().iter().enumerate() {
        let folder = scratch.join(format!("{index}.walnut"));
        let source = format!("{rule}\nlet found = law({item})\nprint(found.numeration)\nsave(found, {folder:?})");
        let ours = grundy(&source, ONE_THREAD, "");
        let mut walnut = Command::new("java");
        let theirs = best(walnut.args(["-cp", &classes, "Main.Prover", "proof.txt"]).current_dir(&folder), "");
        let count = |start: &str| theirs.output.lines().filter(|line| line.starts_with(start)).count();
        assert!(count("eval ") > 0 && count("TRUE") == count("eval "), "{name}: {}{}", theirs.output, theirs.report);
        println!(
            "| {name} | {} | {} | {:.2} | {:.3} | {:.3} |",
            ours.output.trim(),
            count("TRUE"),
            theirs.seconds,
            ours.seconds,
            ours.seconds / theirs.seconds
        );
    }
}
