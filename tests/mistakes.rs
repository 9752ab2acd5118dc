//! Each block of `mistakes.txt` is a program with a mistake. Its snapshot shows the program, the message and the status.

mod support;

use support::{folder_with, read, run_in, side_by_side};

#[test]
fn each_mistake_gets_its_message() {
    let text = read("tests/mistakes.txt");
    let entries = side_by_side(&text.split("=== ").skip(1).collect::<Vec<_>>(), |block| {
        let (heading, program) = block.split_once('\n').unwrap();
        let folder = folder_with(&[("rules.game", program.as_bytes())]);
        let run = run_in(folder.path(), &[heading.split_once(' ').unwrap().1, "rules.game"], b"");
        assert!(run.status != 0 && run.errors.contains("rules.game:"), "{heading}: {run:?}");
        format!("=== {heading}\n{program}--- status {}\n{}\n", run.status, run.errors)
    });
    let transcript = entries.concat();
    // The memory limit depends on the machine, and how far a runaway line gets on the size of compiled frames.
    let unsteady = |line: &str| {
        [
            "the memory limit of",
            "no end in sight",
            "[1, 2]) → ",
            "while solving g(2",
            "solving g(-",
            "→ g(-",
            "it had got through",
        ]
        .iter()
        .any(|mark| line.contains(mark))
    };
    insta::assert_snapshot!(transcript.lines().filter(|line| !unsteady(line)).collect::<Vec<_>>().join("\n"));
}
