//! Runs the real binary.
#![allow(dead_code, clippy::disallowed_methods)]

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};

pub const BINARY: &str = env!("CARGO_BIN_EXE_grundy");

#[derive(Debug, PartialEq)]
pub struct Run {
    pub status: i32,
    pub output: String,
    pub errors: String,
}

pub fn run_in(folder: &Path, arguments: &[&str], input: &[u8]) -> Run {
    let mut command = Command::new(BINARY);
    command.args(arguments).current_dir(folder).env_remove("COLUMNS");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut feed, input) = (child.stdin.take().unwrap(), input.to_vec());
    // The program may end without reading all of it.
    std::thread::spawn(move || drop(feed.write_all(&input)));
    let done = child.wait_with_output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Run { status: done.status.code().expect("ended by a signal"), output: text(done.stdout), errors: text(done.stderr) }
}

pub fn run(arguments: &[&str]) -> Run {
    run_in(root(), arguments, b"")
}

/// What the code prints, which must succeed.
pub fn eval(code: &str) -> String {
    let run = run(&["eval", code]);
    assert_eq!(run.status, 0, "{}", run.errors);
    run.output
}

/// Does the job for each item on two threads, since a long table would otherwise leave a core idle. Keeps their order.
pub fn side_by_side<T: Sync, R: Send>(items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let share = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, job(items.get(index)?)))).collect::<BTreeMap<_, _>>()
    };
    std::thread::scope(|scope| {
        let other = scope.spawn(share);
        let mut results = share();
        results.extend(other.join().unwrap());
        results.into_values().collect()
    })
}

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn folder_with(files: &[(&str, &[u8])]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    folder
}

pub fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(root().join(path)).unwrap()
}

pub fn bytes(path: impl AsRef<Path>) -> Vec<u8> {
    std::fs::read(root().join(path)).unwrap()
}

/// The files with this ending below a folder of the project.
pub fn files(folder: impl AsRef<Path>, ending: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in std::fs::read_dir(root().join(&folder)).unwrap() {
        let path = folder.as_ref().join(entry.unwrap().file_name());
        if root().join(&path).is_dir() {
            found.extend(files(path, ending));
        } else if path.extension().is_some_and(|own| own == ending) {
            found.push(path);
        }
    }
    found.sort();
    found
}
