//! `annai synth --write`.

use std::fs;

use crate::{Finished, file_with, folder, mini};

const FILE: &str = "\u{feff}#lang racket\r\n(require rackunit)\r\n(define (f x)\r\n  ??) ; é\r\n\
                    (check-equal? (f '(1 2)) 1)\r\n(check-equal? (f '(a)) 'a)";
const PROGRAM: &str = "(define (f x)\n  (car x))\n";

fn write(path: &str) -> Finished {
    mini(&["--write", "--max-steps", "1000", path], "")
}

#[test]
fn the_hole_is_filled_and_nothing_else_changes() {
    let (guard, path) = file_with("problem.rkt", FILE);
    write(&path).exits(0).prints(PROGRAM);
    assert_eq!(fs::read_to_string(&path).unwrap(), FILE.replace("??", "(car x)"));
    assert_eq!(fs::read_dir(guard.path()).unwrap().count(), 1);
}

#[test]
fn no_answer_leaves_the_file_alone() {
    let (_guard, path) = folder("problem.rkt");
    let file = FILE.replace("??", "(list ??)");
    fs::write(&path, &file).unwrap();
    write(&path).exits(1);
    assert_eq!(fs::read_to_string(&path).unwrap(), file);
}

#[test]
fn what_cannot_be_written_is_refused_before_the_search() {
    let ((_first, data), (_second, locked)) = (folder("rows.csv"), folder("locked.rkt"));
    fs::write(&data, "1,1").unwrap();
    fs::write(&locked, FILE).unwrap();
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();
    for (path, cause) in [("-", "not a regular file"), (&data, "data file"), (&locked, "read-only")]
    {
        write(path).exits(2).prints("").says(cause);
    }
}

#[cfg(unix)]
#[test]
fn a_link_and_the_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let ((_first, path), (_second, link)) = (folder("problem.rkt"), folder("link.rkt"));
    fs::write(&path, FILE).unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o764)).unwrap();
    symlink(&path, &link).unwrap();
    write(&link).exits(0);
    assert_eq!(fs::read_link(&link).unwrap().to_str(), Some(&*path));
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o764);
    assert_eq!(fs::read_to_string(&path).unwrap(), FILE.replace("??", "(car x)"));
}

#[cfg(unix)]
#[test]
fn every_hard_link_sees_the_answer() {
    let (guard, path) = folder("problem.rkt");
    let other = guard.path().join("other.rkt");
    fs::write(&path, FILE).unwrap();
    fs::hard_link(&path, &other).unwrap();
    write(&path).exits(0);
    assert_eq!(fs::read_to_string(other).unwrap(), FILE.replace("??", "(car x)"));
    assert_eq!(fs::read_dir(guard.path()).unwrap().count(), 2);
}

/// The file grows all the time, so it differs between any two readings that a search lies between.
#[test]
fn a_file_that_changes_during_the_search_is_kept() {
    use std::io::Write;

    let (guard, path) = folder("problem.rkt");
    let mut text = format!("(define slow (for/sum ([n 300000]) n))\n{FILE}");
    fs::write(&path, &text).unwrap();
    let mut file = fs::OpenOptions::new().append(true).open(&path).unwrap();
    let mut child = crate::start(&["synth", "--lang", "mini", "--write", &path], "");
    while child.try_wait().unwrap().is_none() {
        file.write_all(b" ").unwrap();
        text.push(' ');
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    Finished::from(child).exits(2).prints(PROGRAM).says("changed during the search");
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
    assert_eq!(fs::read_dir(guard.path()).unwrap().count(), 1);
}
