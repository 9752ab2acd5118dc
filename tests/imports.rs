//! The folders of `src` are layers: each may use only those that `lib.rs` declares before it. So no two form a cycle.

mod support;

use std::path::Path;

use support::{files, read};

/// What a layer must not know, though it comes earlier.
const BLIND_TO: [(&str, &[&str]); 6] = [
    ("laws", &["store", "search", "jit", "kernels", "theory"]),
    ("store", &["syntax", "value", "game", "builtins", "check", "interpret", "analysis"]),
    ("kernels", &["jit"]),
    ("guess", &["jit", "kernels"]),
    ("view", &["jit", "kernels", "store"]),
    ("cli", &["jit", "kernels", "store", "api"]),
];

fn layers() -> Vec<String> {
    let library = read("src/lib.rs");
    library.lines().filter_map(|line| Some(line.strip_prefix("mod ")?.strip_suffix(';')?.to_owned())).collect()
}

/// What is wrong with the paths in a file below `src`.
fn faults(file: &Path, text: &str) -> Vec<String> {
    let layers = layers();
    let layer = file.iter().nth(1).map(Path::new).and_then(Path::file_stem).unwrap().to_str().unwrap();
    let rank = layers.iter().position(|name| name == layer).unwrap_or_else(|| panic!("lib.rs lacks {layer}"));
    let blind_to = BLIND_TO.iter().find(|(name, _)| *name == layer).map_or(&[][..], |(_, hidden)| hidden);
    // So many `super`s lead to the root of the crate.
    let to_root = "super::".repeat(file.iter().count() - 1 - usize::from(file.ends_with("mod.rs")));
    let mut faults = Vec::new();
    // A test module lies one level deeper, and may use anything.
    for line in text.lines().take_while(|line| *line != "#[cfg(test)]").filter(|line| !line.trim().starts_with("//")) {
        for path in line.split("crate::").skip(1).chain(line.split(&to_root).skip(1)) {
            let used: String = path.chars().take_while(|letter| letter.is_alphanumeric() || *letter == '_').collect();
            if !layers[..=rank].contains(&used) || blind_to.contains(&used.as_str()) {
                faults.push(format!("{}: {}", file.display(), line.trim()));
            }
        }
    }
    faults
}

#[test]
fn every_import_goes_to_an_earlier_layer() {
    let sources = files("src", "rs");
    let inner = sources.iter().filter(|file| !file.ends_with("lib.rs") && !file.ends_with("main.rs"));
    let all: Vec<String> = inner.flat_map(|file| faults(file, &read(file))).collect();
    assert!(sources.len() > 100 && all.is_empty(), "{all:#?}");
    assert_eq!(layers().last().unwrap(), "cli", "nothing may need the command line");
}

#[test]
fn each_way_of_writing_a_wrong_import_is_seen() {
    for (file, line) in [
        ("src/search/fold.rs", "use crate::jit::Jit;"),
        ("src/search/fold.rs", "    let x = crate::engine::thing();"),
        ("src/search/fold.rs", "use crate::{jit, value};"),
        ("src/search/fold.rs", "use super::super::jit::Jit;"),
        ("src/search/mod.rs", "use super::jit::Jit;"),
        ("src/search/mod.rs", "use crate::Solver;"),
        ("src/store/table.rs", "use crate::interpret::Interpreter;"),
        ("src/api/mod.rs", "use crate::cli::main;"),
    ] {
        assert_eq!(faults(Path::new(file), line).len(), 1, "{file}: {line}");
    }
    assert!(faults(Path::new("src/search/fold.rs"), "use crate::store::Key;\nuse super::Searcher;").is_empty());
}
