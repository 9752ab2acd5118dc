//! The workloads in `benches/workloads`, for the race and for the test that keeps them right.
#![allow(dead_code, clippy::disallowed_methods)]

use std::path::PathBuf;

pub struct Workload {
    pub name: String,
    pub input: String,
    /// An input with about a tenth of the positions.
    pub tenth: String,
    pub small: String,
    pub source: String,
    /// The same program in other words, each with its name.
    pub reworded: Vec<(String, String)>,
}

pub fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("benches/workloads")
}

fn read(name: &str) -> String {
    std::fs::read_to_string(folder().join(name)).expect("the workloads are part of the project")
}

pub fn workloads() -> Vec<Workload> {
    let (sizes, reworded) = (read("sizes.txt"), read("reworded.txt"));
    let workload = |line: &str| {
        let [name, input, tenth, small] =
            line.split(" | ").map(str::to_owned).collect::<Vec<String>>().try_into().ok()?;
        let source = read(&format!("{name}.game"));
        let (before, rest) = source.split_once("game g(")?;
        let after = rest.split_once("\n}\n")?.1;
        let blocks =
            reworded.split("=== ").filter_map(|block| block.strip_prefix(&format!("{name} "))?.split_once('\n'));
        let reworded = blocks.map(|(wording, rule)| (wording.to_owned(), format!("{before}{rule}{after}"))).collect();
        Some(Workload { name, input, tenth, small, source, reworded })
    };
    sizes.lines().skip(1).map(|line| workload(line).expect("a workload has four fields and a game `g`")).collect()
}
