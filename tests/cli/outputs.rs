//! What every command that writes a file does with what is already at its path.

use std::fs;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};
use std::path::Path;
use std::process::Command;

use crate::{Finished, annai};

/// Commands that write the file whose path follows them, each with a name that it accepts.
const WRITERS: [(&[&str], &str); 4] = [
    (&["synth", "--lang=mini", "-e", "(a b) -> b", "--trace"], "out.html"),
    (&["suite", "repeat", "--largest=2", "--plot"], "out.svg"),
    (&["train", "--lang=mini", "--minutes=0", "--force", "--out"], "out.safetensors"),
    (&["train", "--guide=pcfg", "--corpus=examples/problems", "--force", "--out"], "out"),
];
const OLD: &str = "old contents";

/// Calls `test` for each writer, with a path in an empty folder and a way to write there.
fn for_each_writer(test: impl Fn(&Path, &dyn Fn() -> Finished)) {
    for (command, name) in WRITERS {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        test(&path, &|| annai(&[command, &[path.to_str().unwrap()]].concat(), ""));
    }
}

fn is_new(path: &Path) -> bool {
    fs::read(path).unwrap().len() > OLD.len()
}

#[test]
fn a_chain_of_symbolic_links_is_followed_and_the_file_keeps_its_mode_and_owner() {
    for_each_writer(|path, write| {
        let real = path.with_file_name("real");
        fs::write(&real, OLD).unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        // Only root can give the file away.
        _ = chown(&real, Some(1234), Some(1234));
        symlink("middle", path).unwrap();
        symlink(&real, path.with_file_name("middle")).unwrap();
        let identity = || fs::metadata(&real).map(|file| (file.mode(), file.uid(), file.gid()));
        let before = identity().unwrap();
        write().exits(0);
        assert!(path.is_symlink() && is_new(&real));
        assert_eq!(identity().unwrap(), before);
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 3);
    });
}

#[test]
fn a_dangling_link_gets_its_file_with_the_usual_mode() {
    for_each_writer(|path, write| {
        let [real, usual] = ["real", "usual"].map(|name| path.with_file_name(name));
        fs::write(&usual, OLD).unwrap();
        symlink("real", path).unwrap();
        write().exits(0);
        assert!(path.is_symlink() && is_new(&real));
        assert_eq!(fs::metadata(real).unwrap().mode(), fs::metadata(usual).unwrap().mode());
    });
}

#[test]
fn hard_links_stay_together() {
    for_each_writer(|path, write| {
        let other = path.with_file_name("other");
        fs::write(path, OLD.repeat(100_000)).unwrap();
        fs::hard_link(path, &other).unwrap();
        write().exits(0);
        assert_eq!(fs::metadata(path).unwrap().nlink(), 2);
        assert!(!String::from_utf8_lossy(&fs::read(other).unwrap()).contains(OLD));
        assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 2);
    });
}

#[test]
fn what_is_no_file_is_refused_before_the_work_and_stays() {
    type Obstruct = fn(&Path);
    let obstacles: [(Obstruct, &str); 5] = [
        (make_pipe, "not a regular file"),
        (|path| fs::create_dir(path).unwrap(), "folder"),
        (|path| symlink(path, path).unwrap(), "symbolic links"),
        (|path| symlink("no/such/folder", path).unwrap(), "No such file"),
        (|path| symlink("folder/.", path).unwrap(), "folder"),
    ];
    for (obstruct, cause) in obstacles {
        for_each_writer(|path, write| {
            obstruct(path);
            let inode = path.symlink_metadata().unwrap().ino();
            write().exits(2).prints("").says(cause);
            assert_eq!(path.symlink_metadata().unwrap().ino(), inode);
            assert_eq!(fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
        });
    }
}

#[test]
fn a_pipe_in_place_of_a_curve_or_a_checkpoint_stays() {
    for extension in ["svg", "checkpoint"] {
        let (_folder, out) = crate::folder("guide");
        let pipe = Path::new(&out).with_extension(extension);
        make_pipe(&pipe);
        annai(&["train", "--steps=1", "--force", "--out", &out], "").says("not a regular file");
        assert!(fs::metadata(pipe).unwrap().file_type().is_fifo());
    }
}

fn make_pipe(path: &Path) {
    assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
}
