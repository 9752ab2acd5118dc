//! Whether the planner's choice is ever much slower than one that could have been forced on it.

use std::process::Command;

use crate::catalogue::Workload;
use crate::generated;
use crate::timing::{GRUNDY, ONE_THREAD, Timed, once};

/// The default may take so many times as long as any plan, and so many seconds more.
const FACTOR: f64 = 1.3;
const SLACK: f64 = 0.005;

const PLANS: [&str; 12] = [
    "--plain",
    "--plan=+native,+scripts",
    "--plan=+kernel",
    "--plan=+sweep",
    "--plan=+pruning",
    "--plan=+reversal",
    "--plan=-recognition",
    "--plan=-recognition,-kernel",
    "--plan=-law",
    "--plan=-sweep",
    "--plan=-pruning",
    "--plan=-coding",
];
const DEFAULT: &str = "--plan=";

/// A generated rule is run at the first sizes that take so many seconds.
const LARGE: f64 = 0.08;
const SMALL: f64 = 0.01;
/// A rule that is still quick at this size has a theorem, or few positions.
const LARGEST_SIZE: u64 = 1 << 30;
/// In seconds.
const LONGEST: f64 = 10.0;
/// A plan that seems to break the bound is timed so many times, and so is the default.
const CONFIRMATIONS: usize = 3;

fn timed(source: &str, input: &str, plan: &str, seconds: f64) -> Timed {
    once(
        Command::new(GRUNDY).args(["eval", source, plan, &format!("--time-limit={seconds:.3}")]).args(ONE_THREAD),
        input,
    )
}

/// The default's seconds, and the quickest plan that breaks the bound with its seconds.
fn regret(source: &str, input: &str) -> Option<(f64, &'static str, f64)> {
    let default = timed(source, input, DEFAULT, LONGEST);
    // A default that is stopped is compared as if it had ended then.
    assert!(default.has_succeeded || default.report.contains("time limit"), "{source}\n{}", default.report);
    let mut usual = default.seconds;
    let breaks = |usual: f64, seconds: f64| usual > FACTOR * seconds + SLACK;
    let mut rivals = Vec::new();
    for plan in PLANS {
        let run = timed(source, input, plan, usual / FACTOR);
        assert!(
            !run.has_succeeded || !default.has_succeeded || run.output == default.output,
            "{plan} prints another answer for {source}"
        );
        if run.has_succeeded && breaks(usual, run.seconds) {
            rivals.push((plan, run.seconds));
        }
    }
    let (plan, mut seconds) = rivals.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
    for _ in 1..CONFIRMATIONS {
        usual = usual.min(timed(source, input, DEFAULT, LONGEST).seconds);
        seconds = seconds.min(timed(source, input, plan, LONGEST).seconds);
    }
    breaks(usual, seconds).then_some((usual, plan, seconds))
}

/// The small size and the large one.
fn sizes(source: &str) -> [u64; 2] {
    let mut size = 2;
    [SMALL, LARGE].map(|seconds| {
        while size < LARGEST_SIZE && timed(source, &size.to_string(), DEFAULT, seconds).has_succeeded {
            size += if size < 1000 { size / 2 } else { size };
        }
        size
    })
}

/// `RULES` sets how many generated rules join the workloads.
pub fn run<'a>(workloads: impl Iterator<Item = &'a Workload>, has_generated: bool) {
    let count: u64 = std::env::var("RULES").ok().and_then(|count| count.parse().ok()).unwrap_or(240);
    let written = workloads.map(|one| (one.name.clone(), one.source.clone(), [one.small.clone(), one.input.clone()]));
    let generated = (0..if has_generated { count } else { 0 }).map(generated::rule).map(|source| {
        let inputs = sizes(&source).map(|size| size.to_string());
        (format!("`{source}`"), source, inputs)
    });
    println!("| Rule | Input | Default, s | Plan | Its s | Ratio |\n|---|---|--:|---|--:|--:|");
    let mut cases = 0;
    let mut regrets = 0;
    for (name, source, inputs) in generated.chain(written) {
        for input in inputs {
            cases += 1;
            if let Some((usual, plan, seconds)) = regret(&source, &input) {
                regrets += 1;
                println!("| {name} | {input} | {usual:.3} | `{plan}` | {seconds:.3} | {:.1} |", usual / seconds);
            }
        }
    }
    println!("\n{regrets} of {cases} runs take more than {FACTOR} times the best plan's time and {SLACK} s");
}
