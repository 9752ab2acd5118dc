//! What `save`, `:save` and `fmt` do to the file that is already there.
#![cfg(unix)]
#![allow(clippy::disallowed_methods)]

mod support;

use std::fs::{self, Permissions};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};
use std::path::Path;

use support::{Run, folder_with, read, run_in};

const UNTIDY: &[u8] = b"let    x=1\n";

/// Writes `a.txt` in the folder, and gives the run and what the file should then hold.
type Writer = fn(&Path) -> (Run, &'static str);

const WRITERS: [Writer; 3] = [
    |folder| (run_in(folder, &["eval", "save([1, 2, 3, 4, 5, 6], \"a.txt\")"], b""), "[1, 2, 3, 4, 5, 6]\n"),
    |folder| (run_in(folder, &[], b"let y = 2\n:save a.txt\n"), "let y = 2\n"),
    |folder| (run_in(folder, &["fmt", "a.txt"], b""), "let x = 1\n"),
];

#[test]
fn a_dangling_link_is_written_through() {
    for write in &WRITERS[..2] {
        let folder = folder_with(&[("far/other", b"")]);
        symlink("far/link", folder.path().join("a.txt")).unwrap();
        symlink("new", folder.path().join("far/link")).unwrap();
        let (run, expected) = write(folder.path());
        assert_eq!(read(folder.path().join("far/new")), expected, "{run:?}");
        assert!(folder.path().join("a.txt").is_symlink());
    }
}

#[test]
fn a_fifo_and_a_device_are_written_into() {
    for write in &WRITERS[..2] {
        let folder = folder_with(&[]);
        let path = folder.path().join("a.txt");
        assert!(std::process::Command::new("mkfifo").arg(&path).status().unwrap().success());
        let reader = std::thread::spawn({
            let path = path.clone();
            move || read(path)
        });
        let (run, expected) = write(folder.path());
        assert!(run.status == 0 && path.metadata().unwrap().file_type().is_fifo(), "{run:?}");
        assert_eq!(reader.join().unwrap(), expected);
    }
    assert_eq!(run_in(support::root(), &[], b"let y = 2\n:save /dev/stdout\n").output, "let y = 2\n");
}

#[test]
fn a_read_only_file_is_refused() {
    for write in WRITERS {
        let folder = folder_with(&[("a.txt", UNTIDY)]);
        fs::set_permissions(folder.path().join("a.txt"), Permissions::from_mode(0o444)).unwrap();
        let (run, _) = write(folder.path());
        assert!(run.status == 2 && run.errors.contains("read-only"), "{run:?}");
        assert_eq!(support::bytes(folder.path().join("a.txt")), UNTIDY);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn a_hard_link_sees_the_new_content() {
    for write in WRITERS {
        let folder = folder_with(&[("a.txt", UNTIDY)]);
        fs::hard_link(folder.path().join("a.txt"), folder.path().join("twin")).unwrap();
        let (run, expected) = write(folder.path());
        assert_eq!(read(folder.path().join("twin")), expected, "{run:?}");
    }
}

#[test]
fn a_private_file_and_its_backup_keep_their_owner_and_permissions() {
    for write in WRITERS {
        let folder = folder_with(&[("a.txt", UNTIDY)]);
        let path = folder.path().join("a.txt");
        fs::set_permissions(&path, Permissions::from_mode(0o640)).unwrap();
        // Only root can give a file away.
        let _ = chown(&path, Some(4321), Some(4321));
        let marks = |path: &Path| path.metadata().map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
        let before = marks(&path);
        assert_eq!(write(folder.path()).0.status, 0);
        for file in fs::read_dir(folder.path()).unwrap() {
            assert_eq!(marks(&file.unwrap().path()), before);
        }
    }
}
