//! Every program under `examples` and `tests/programs` is a test, on the default road and under `--plain`.

mod support;

use std::path::Path;

use libtest_mimic::{Arguments, Trial};
use support::{files, read, root, run_in};

fn check(path: &Path, flags: &[&str]) {
    let with = |command: &str, input: &str| {
        run_in(root(), &[&[command, path.to_str().unwrap()], flags].concat(), input.as_bytes())
    };
    let (has_tests, has_input) =
        (read(path).lines().any(|line| line.starts_with("test ")), root().join(path.with_extension("in")).exists());
    assert!(has_tests || has_input, "it checks nothing");
    if has_tests {
        let run = with("test", "");
        assert!(run.status == 0 && !run.output.contains("\n0 passed"), "{}{}", run.output, run.errors);
    }
    let run = with("run", &if has_input { read(path.with_extension("in")) } else { String::new() });
    assert_eq!(run.status, 0, "{}", run.errors);
    if has_input {
        assert_eq!(run.output, read(path.with_extension("out")));
    }
}

fn main() {
    let mut trials = Vec::new();
    for path in [files("examples", "game"), files("tests/programs", "game")].concat() {
        let too_large_for_plain =
            path.starts_with("tests/programs/large") || read(&path).contains("too large for `--plain`");
        for flags in [&[][..], &["--plain"]].into_iter().take(if too_large_for_plain { 1 } else { 2 }) {
            let path = path.clone();
            trials.push(Trial::test(format!("{} {}", path.display(), flags.concat()), move || {
                check(&path, flags);
                Ok(())
            }));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}
