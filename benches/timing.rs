//! Times whole processes.

use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

pub const GRUNDY: &str = env!("CARGO_BIN_EXE_grundy");

pub struct Timed {
    pub seconds: f64,
    pub mebibytes: f64,
    pub output: String,
    pub report: String,
    pub has_succeeded: bool,
}

#[expect(unsafe_code, clippy::zombie_processes, reason = "only `wait4` gives one child's peak memory")]
pub fn once(command: &mut Command, input: &str) -> Timed {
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
    Timed {
        seconds: start.elapsed().as_secs_f64(),
        mebibytes: usage.ru_maxrss as f64 / 1024.0,
        output,
        report,
        has_succeeded: status == 0,
    }
}

pub fn best(command: &mut Command, input: &str) -> Timed {
    let runs: usize = std::env::var("RUNS").ok().and_then(|runs| runs.parse().ok()).unwrap_or(3);
    (0..runs.max(1))
        .map(|_| once(command, input))
        .inspect(|run| assert!(run.has_succeeded, "a run failed: {}", run.report))
        .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
        .expect("at least one run")
}

pub fn grundy(source: &str, flags: &[&str], input: &str) -> Timed {
    best(Command::new(GRUNDY).args(["eval", source]).args(flags), input)
}

pub const ONE_THREAD: &[&str] = &["--threads", "1"];
