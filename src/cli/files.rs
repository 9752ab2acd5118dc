//! Finds `.game` files.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};

/// The files named, and the `.game` files below the folders named, in order of name.
pub(super) fn game_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        if path.is_dir() {
            collect(path, &mut files)
                .map_err(|error| Diagnostic::error(format!("cannot read {}: {error}", path.display())))?;
        } else {
            files.push(path.clone());
        }
        if files.len() == before {
            let error = Diagnostic::error(format!("there is no `.game` file in {}", path.display()));
            return Err(error.help("name the files, or give them that ending"));
        }
    }
    Ok(files)
}

fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut entries = fs::read_dir(folder)?.collect::<io::Result<Vec<fs::DirEntry>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        // A link to a folder is not followed, since it may lead round in a circle.
        if entry.file_type()?.is_dir() {
            collect(&entry.path(), files)?;
        } else if entry.path().extension().is_some_and(|ending| ending.eq_ignore_ascii_case("game")) {
            files.push(entry.path());
        }
    }
    Ok(())
}
