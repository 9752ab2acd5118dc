//! `cargo bench -- [race|reworded|scale|threads] [WORKLOAD…]`: whole processes, timed beside a peer in the same run.
//! `RUNS` sets how many times each one runs; the best counts. It needs Linux, and `g++` for the race.
#![allow(clippy::disallowed_methods)]

mod catalogue;

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use catalogue::Workload;

const GRUNDY: &str = env!("CARGO_BIN_EXE_grundy");

struct Timed {
    seconds: f64,
    mebibytes: f64,
    output: String,
    report: String,
}

#[expect(unsafe_code, clippy::zombie_processes, reason = "only `wait4` gives one child's peak memory")]
fn once(command: &mut Command, input: &str) -> Timed {
    let start = Instant::now();
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().expect("it starts");
    writeln!(child.stdin.take().expect("piped"), "{input}").expect("it takes its input");
    let (mut output, mut report, mut status) = (String::new(), String::new(), 0);
    child.stdout.take().expect("piped").read_to_string(&mut output).expect("it prints text");
    child.stderr.take().expect("piped").read_to_string(&mut report).expect("it prints text");
    // SAFETY: all zeros is a valid `rusage`, and `wait4` writes only the two values that it is lent.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::wait4(child.id() as libc::pid_t, &raw mut status, 0, &raw mut usage);
        usage
    };
    assert_eq!(status, 0, "{command:?} failed: {report}");
    Timed { seconds: start.elapsed().as_secs_f64(), mebibytes: usage.ru_maxrss as f64 / 1024.0, output, report }
}

fn best(command: &mut Command, input: &str) -> Timed {
    let runs: usize = std::env::var("RUNS").ok().and_then(|runs| runs.parse().ok()).unwrap_or(3);
    (0..runs.max(1))
        .map(|_| once(command, input))
        .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
        .expect("at least one run")
}

fn grundy(source: &str, flags: &[&str], input: &str) -> Timed {
    best(Command::new(GRUNDY).args(["eval", source]).args(flags), input)
}

const ONE_THREAD: &[&str] = &["--threads", "1"];

fn baseline(workload: &Workload, scratch: &Path) -> Command {
    let (program, source) = (scratch.join(&workload.name), catalogue::folder().join(format!("{}.cpp", workload.name)));
    let built = Command::new("g++").args(["-O2", "-march=native", "-o"]).args([&program, &source]).status();
    assert!(built.is_ok_and(|status| status.success()), "g++ must build {}", source.display());
    Command::new(program)
}

fn race(workloads: &[Workload], scratch: &Path) {
    println!("| Workload | C++, s | grundy, s | Ratio | C++, MiB | grundy, MiB |\n|---|--:|--:|--:|--:|--:|");
    let mut logarithms = 0.0;
    for workload in workloads {
        let (theirs, ours) = (
            best(&mut baseline(workload, scratch), &workload.input),
            grundy(&workload.source, ONE_THREAD, &workload.input),
        );
        assert_eq!(ours.output, theirs.output, "{} prints another answer", workload.name);
        let ratio = ours.seconds / theirs.seconds;
        logarithms += ratio.ln();
        println!(
            "| {} | {:.2} | {:.2} | {ratio:.2} | {:.0} | {:.0} |",
            workload.name, theirs.seconds, ours.seconds, theirs.mebibytes, ours.mebibytes
        );
    }
    println!("\nGeometric mean: {:.2}", (logarithms / workloads.len() as f64).exp());
}

fn reworded(workloads: &[Workload]) {
    println!("| Workload | Time of each wording over the original's |\n|---|---|");
    for workload in workloads.iter().filter(|workload| !workload.reworded.is_empty()) {
        let original = grundy(&workload.source, ONE_THREAD, &workload.input);
        let ratio = |(wording, source): &(String, String)| {
            let own = grundy(source, ONE_THREAD, &workload.input);
            assert_eq!(own.output, original.output, "{} {wording} prints another answer", workload.name);
            format!("{wording} {:.2}", own.seconds / original.seconds)
        };
        println!("| {} | {} |", workload.name, workload.reworded.iter().map(ratio).collect::<Vec<String>>().join(", "));
    }
}

/// How the cost of a move and of a position changes from a tenth of the positions to all of them.
fn scale(workloads: &[Workload], scratch: &Path) {
    println!(
        "| Workload | Positions | Time per move | The same for C++ | Memory per position |\n|---|--:|--:|--:|--:|"
    );
    for workload in workloads {
        let mut peer = baseline(workload, scratch);
        let [small, large] = [&workload.tenth, &workload.input].map(|input| {
            let run = grundy(&workload.source, &["--threads", "1", "--stats"], input);
            let count = |noun: &str| {
                let before = run.report.split(noun).next().and_then(|before| before.rsplit(' ').next());
                before.and_then(|digits| digits.replace(',', "").parse::<f64>().ok()).expect("`--stats` counts it")
            };
            let (positions, moves) = (count(" positions"), count(" moves"));
            [positions, run.seconds / moves, best(&mut peer, input).seconds / moves, run.mebibytes / positions]
        });
        println!(
            "| {} | {} |",
            workload.name,
            [0, 1, 2, 3].map(|column| format!("× {:.2}", large[column] / small[column])).join(" | ")
        );
    }
}

fn threads() {
    let [one, two] = ["1", "2"].map(|count| grundy(include_str!("family.game"), &["--threads", count], ""));
    assert_eq!(one.output, two.output);
    println!(
        "One thread {:.2} s, two {:.2} s: {:.2} times as fast",
        one.seconds,
        two.seconds,
        one.seconds / two.seconds
    );
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let (mut workloads, scratch) = (catalogue::workloads(), tempfile::tempdir().expect("a scratch folder"));
    if workloads.iter().any(|workload| words.contains(&workload.name)) {
        workloads.retain(|workload| words.contains(&workload.name));
    }
    match words.first().map(String::as_str) {
        Some("reworded") => reworded(&workloads),
        Some("scale") => scale(&workloads, scratch.path()),
        Some("threads") => threads(),
        _ => race(&workloads, scratch.path()),
    }
}
