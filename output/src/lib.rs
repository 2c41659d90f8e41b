//! The one way in which annai writes a file.
//!
//! [`write`] puts the contents in a temporary file and renames that, so a crash leaves the old file
//! or the new one. A symbolic link is followed, even to a file that does not exist yet. A file that
//! is replaced keeps its permissions, its hard links and, where that is allowed, its owner. A folder,
//! a pipe or a device is never replaced.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// As many as Linux follows.
const MAX_SYMBOLIC_LINKS: usize = 40;

/// Which file a write may replace.
#[derive(Clone, Copy, Debug)]
pub enum Replace<'a> {
    /// Any regular file.
    Anything,
    /// None, even if it appears during the write.
    Nothing,
    /// One with these contents, which must still be there.
    Only(&'a [u8]),
}

/// Why a file cannot be written. The caller knows the path, and adds it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum OutputError {
    #[error("it is a folder, and a file is needed")]
    Folder,
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it is read-only")]
    ReadOnly,
    #[error("it has changed in the meantime, and has been left as it is")]
    Changed,
    #[error("{source}; the whole of its new contents is in {}", copy.display())]
    Incomplete { source: io::Error, copy: PathBuf },
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Fails unless a file could be written at `path`, and changes nothing. Call it before long work.
/// Only this objects to a read-only file, and it does so last, so a caller may overrule it.
pub fn check(path: &Path) -> Result<(), OutputError> {
    let destination = Destination::of(path)?;
    destination.stage(&[])?;
    match destination.old {
        Some(old) if old.permissions().readonly() => Err(OutputError::ReadOnly),
        Some(old) if has_other_names(&old) => Ok(open_in_place(path).map(drop)?),
        _ => Ok(()),
    }
}

/// Makes `contents` the contents of the file at `path`.
pub fn write(path: &Path, contents: &[u8], replace: Replace<'_>) -> Result<(), OutputError> {
    let destination = Destination::of(path)?;
    // Staging is the slow part, so it comes before the last look at the old file.
    let staged = destination.stage(contents)?;
    match replace {
        Replace::Only(old) if !holds(&destination.path, old) => return Err(OutputError::Changed),
        Replace::Nothing => destination.create(staged)?,
        _ => destination.replace(staged, contents)?,
    }
    // Not every system can sync a folder, and the file is whole either way.
    _ = File::open(destination.folder()).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Removes the file at `path` if it still has these contents. A symbolic link to it stays.
pub fn remove(path: &Path, contents: &[u8]) -> io::Result<()> {
    if holds(path, contents) { fs::remove_file(follow_links(path)?) } else { Ok(()) }
}

/// `path` is no symbolic link, and `old` describes the regular file there, if there is one.
struct Destination {
    path: PathBuf,
    old: Option<Metadata>,
}

impl Destination {
    fn of(path: &Path) -> Result<Self, OutputError> {
        let old = match fs::metadata(path) {
            Ok(old) if old.is_dir() => return Err(OutputError::Folder),
            Ok(old) if !old.is_file() => return Err(OutputError::NotAFile),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            found => Some(found?),
        };
        let path = follow_links(path)?;
        // `file_name` passes over a last `/` or `/.`, which ask for a folder.
        let ends_in = |name: &OsStr| path.to_string_lossy().ends_with(&*name.to_string_lossy());
        if !path.file_name().is_some_and(ends_in) {
            return Err(OutputError::Folder);
        }
        Ok(Self { path, old })
    }

    fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
    }

    /// A temporary file beside the destination, with `contents` safe on the disk.
    fn stage(&self, contents: &[u8]) -> io::Result<NamedTempFile> {
        let mut options = OpenOptions::new();
        options.write(true).create_new(true);
        #[cfg(unix)]
        if self.old.is_some() {
            // Nobody else may open it before it has the permissions of the old file.
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let open = |path: &Path| options.open(path);
        let staged = tempfile::Builder::new().prefix(".annai-").make_in(self.folder(), open)?;
        let mut file = staged.as_file();
        if let Some(old) = &self.old {
            copy_owner(old, file);
            // A file system without permissions refuses this.
            _ = file.set_permissions(old.permissions());
        }
        file.write_all(contents)?;
        file.sync_all()?;
        Ok(staged)
    }

    fn create(&self, staged: NamedTempFile) -> Result<(), OutputError> {
        match staged.persist_noclobber(&self.path) {
            Ok(_) => Ok(()),
            Err(_) if self.path.exists() => Err(OutputError::Changed),
            // Some file systems can neither link nor rename without replacing.
            Err(refused) => self.rename(refused.file),
        }
    }

    fn rename(&self, staged: NamedTempFile) -> Result<(), OutputError> {
        Ok(staged.persist(&self.path).map(drop).map_err(io::Error::from)?)
    }

    /// A rename would part a file from its other names, so such a file is written in place. The
    /// staged copy stays until that has succeeded.
    fn replace(&self, mut staged: NamedTempFile, contents: &[u8]) -> Result<(), OutputError> {
        if !self.old.as_ref().is_some_and(has_other_names) {
            return self.rename(staged);
        }
        overwrite(open_in_place(&self.path)?, contents).map_err(|source| {
            staged.disable_cleanup(true);
            OutputError::Incomplete { source, copy: staged.path().into() }
        })
    }
}

fn open_in_place(path: &Path) -> io::Result<File> {
    OpenOptions::new().write(true).open(path)
}

fn overwrite(mut file: File, contents: &[u8]) -> io::Result<()> {
    file.write_all(contents)?;
    file.set_len(contents.len() as u64)?;
    file.sync_all()
}

/// Whether `path` is a regular file with these contents.
fn holds(path: &Path, contents: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() == contents.len() as u64)
        && fs::read(path).is_ok_and(|found| found == contents)
}

/// Unlike `fs::canonicalize`, this also follows a link to a file that does not exist.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..=MAX_SYMBOLIC_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path = path.with_file_name(fs::read_link(&path)?);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

#[cfg(unix)]
fn has_other_names(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

/// Only root may give a file away, but its owner may give it to another of their groups.
#[cfg(unix)]
fn copy_owner(old: &Metadata, file: &File) {
    use std::os::unix::fs::{MetadataExt, fchown};
    _ = fchown(file, None, Some(old.gid()));
    _ = fchown(file, Some(old.uid()), None);
}

#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}

#[cfg(not(unix))]
fn copy_owner(_: &Metadata, _: &File) {}
