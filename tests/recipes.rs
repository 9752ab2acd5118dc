//! The recipes in `examples` that join grundy with other programs.
#![cfg(unix)]

mod support;

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Output};

use support::{BINARY, folder_with, read, root};

fn script(name: &str, folder: &Path, arguments: &[&str]) -> Output {
    Command::new(root().join(name)).args(arguments).current_dir(folder).env("GRUNDY", BINARY).output().unwrap()
}

#[test]
fn the_stress_test_catches_a_wrong_solution() {
    let folder =
        folder_with(&[("pessimist", b"#!/bin/sh\nread -r cases; for _ in $(seq \"$cases\"); do echo lose; done\n")]);
    std::fs::set_permissions(folder.path().join("pessimist"), PermissionsExt::from_mode(0o755)).unwrap();
    let run = script("examples/stress/run.sh", folder.path(), &["./pessimist", "5"]);
    assert!(run.status.code() == Some(1) && String::from_utf8_lossy(&run.stderr).contains(" wins"), "{run:?}");
    assert!(read(folder.path().join("failed.txt")).starts_with("4\n"));
}

#[test]
fn ctrl_c_in_the_stress_test_is_no_failing_seed() {
    // The script has a process group of its own, all of which gets the signal, as from a terminal.
    let folder = folder_with(&[("interrupted", b"#!/bin/sh\nkill -INT 0\n")]);
    std::fs::set_permissions(folder.path().join("interrupted"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = Command::new(root().join("examples/stress/run.sh"));
    command.arg("./interrupted").current_dir(folder.path()).env("GRUNDY", BINARY).process_group(0);
    let run = command.output().unwrap();
    assert!(run.status.code() == Some(130) && !folder.path().join("failed.txt").exists(), "{run:?}");
}

#[test]
#[ignore = "needs g++"]
fn the_stress_test_passes_the_right_solution() {
    let (folder, source) = (folder_with(&[]), root().join("examples/stress/solution.cpp"));
    assert!(Command::new("g++").arg(source).current_dir(folder.path()).status().unwrap().success());
    assert_eq!(script("examples/stress/run.sh", folder.path(), &["./a.out", "10"]).stdout, b"10 tests passed\n");
}

#[test]
#[ignore = "needs GNU parallel"]
fn a_sweep_resumes_and_merges() {
    let folder = folder_with(&[("some", b"0.77\n0.9x\n"), ("all", b"0.77\n0.9x\n0.07\n0.6\n")]);
    let sweep =
        |codes: &str| script("examples/sweep/run.sh", folder.path(), &[codes, "my results", "-j2"]).status.code();
    assert_eq!([sweep("some"), sweep("all")], [Some(1); 2], "one code is wrong");
    let line = |code: &str, period: &str| format!("{{\"code\":\"{code}\",\"heaps\":20000,\"period\":{period}}}\n");
    assert_eq!(
        read(folder.path().join("my results/results.jsonl")),
        line("0.07", "34") + &line("0.6", "null") + &line("0.77", "12")
    );
    assert_eq!(read(folder.path().join("my results/lines.jsonl")).lines().count(), 3, "no game ran twice");
}
