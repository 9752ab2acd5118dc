//! Finds and reads `.game` files.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Disk;
use crate::syntax::MAX_SOURCE_BYTES;

pub(crate) const DISK: Disk = Disk { read: read_file, write: write_file };

/// Reads no more than it takes to see that a file is too large, even as UTF-16.
fn read_file(path: &Path) -> io::Result<(PathBuf, Vec<u8>)> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(2 * MAX_SOURCE_BYTES as u64 + 8).read_to_end(&mut bytes)?;
    Ok((fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()), bytes))
}

/// Writes beside the file and then renames, so that a failure leaves the old file or none, never half of one.
pub(super) fn write_file(path: &Path, content: &[u8]) -> io::Result<()> {
    // Through a link, it is the file linked to that is replaced.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let mut builder = tempfile::Builder::new();
    let mut file =
        builder.prefix(".grundy").make_in(path.parent().unwrap_or(&path), |name| fs::File::create_new(name))?;
    if let Ok(old) = fs::metadata(&path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(content).and_then(|()| file.as_file().sync_all())?;
    file.persist(&path).map(drop).map_err(|failure| failure.error)
}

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
