//! The real file system, as the engine's `Disk`.
#![allow(clippy::disallowed_methods)]

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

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
pub(crate) fn write_file(path: &Path, content: &[u8]) -> io::Result<()> {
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
