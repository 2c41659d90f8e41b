//! The files of a run: `NAME`, `NAME.checkpoint` and `NAME.svg`.
//!
//! A run replaces only what it has written itself, or was told to. If another run or program takes
//! one of its files, the run moves to a free name such as `NAME-2`, so that both are kept.

use std::path::{Path, PathBuf};

use annai_guide::GuideFile;
use annai_output::{OutputError, Replace};

use super::TrainError;
use super::curve::{Point, learning_curve};

/// A checkpoint holds an entry of this name if its run may replace the guide.
const REPLACES_GUIDE: &str = "replaces guide";
/// The entry of a checkpoint that holds the path of its language file.
pub(super) const LANGUAGE_FILE: &str = "language file";

#[derive(Clone, Copy)]
enum Role {
    Guide,
    Checkpoint,
    Curve,
}

impl Role {
    const ALL: [Self; 3] = [Self::Guide, Self::Checkpoint, Self::Curve];

    fn path(self, name: &Path) -> PathBuf {
        match self {
            Self::Guide => name.into(),
            Self::Checkpoint => name.with_added_extension("checkpoint"),
            Self::Curve => name.with_added_extension("svg"),
        }
    }
}

/// Where a run writes. The arrays are indexed by [`Role`].
#[derive(Debug)]
pub struct Files {
    requested: PathBuf,
    /// The same as `requested`, until the run has had to move.
    name: PathBuf,
    /// Whether the first write may replace what is there.
    may_replace: [bool; 3],
    /// The path and the contents of the last write.
    written: [Option<(PathBuf, Vec<u8>)>; 3],
}

impl Files {
    /// The files of a new run whose guide goes to `path`. Only with `replace` may any exist.
    pub fn create(path: PathBuf, replace: bool) -> Result<Self, TrainError> {
        let files = Self::checked(path, [replace; 3])?;
        let causes = [
            (
                Role::Checkpoint,
                "holds an unfinished run; --resume carries on, and --force starts again",
            ),
            (Role::Guide, "exists; --force replaces it"),
            (Role::Curve, "exists; --force replaces it"),
        ];
        let mut paths = causes.into_iter().map(|(role, cause)| (role.path(&files.name), cause));
        match paths.find(|(path, _)| !replace && path.exists()) {
            Some((path, cause)) => Err(TrainError::Refused { path, cause }),
            None => Ok(files),
        }
    }

    /// The files of the unfinished run whose guide goes to `path`, and its checkpoint.
    pub fn resume(path: PathBuf) -> Result<(Self, GuideFile), TrainError> {
        let checkpoint = Role::Checkpoint.path(&path);
        if !checkpoint.exists() {
            let cause = "does not exist, so there is no unfinished run to resume";
            return Err(TrainError::Refused { path: checkpoint, cause });
        }
        let file = GuideFile::read(&checkpoint).map_err(TrainError::in_file(&checkpoint))?;
        let replaces = entry(&file, REPLACES_GUIDE).is_some();
        Ok((Self::checked(path, [replaces, true, true])?, file))
    }

    fn checked(path: PathBuf, may_replace: [bool; 3]) -> Result<Self, TrainError> {
        for path in Role::ALL.map(|role| role.path(&path)) {
            match annai_output::check(&path) {
                // Whether a file may be replaced is for `may_replace` to say.
                Err(OutputError::ReadOnly) => {}
                checked => checked.map_err(|source| TrainError::Output { path, source })?,
            }
        }
        Ok(Self { requested: path.clone(), name: path, may_replace, written: Default::default() })
    }

    /// Whether there is a checkpoint for a guide that goes to `path`.
    pub fn is_unfinished(path: &Path) -> bool {
        Role::Checkpoint.path(path).exists()
    }

    /// The language of `checkpoint`: a built-in name, or the path of its file. A file that is not
    /// where it was is looked for beside the checkpoint, and then in the current folder.
    pub fn language_of(&self, checkpoint: &GuideFile) -> PathBuf {
        let name = PathBuf::from(&checkpoint.origin.language);
        let recorded = entry(checkpoint, LANGUAGE_FILE)
            .map(|path| PathBuf::from(&*String::from_utf8_lossy(&path)));
        let file_name = recorded.as_deref().and_then(Path::file_name).map(PathBuf::from);
        let Some(file_name) = file_name.or(name.extension().map(|_| name.clone())) else {
            return name;
        };
        let mut places = recorded.into_iter().chain([self.name.with_file_name(&file_name)]);
        places.find(|path| path.exists()).unwrap_or(file_name)
    }

    /// The path of the guide, which is written only when the run finishes.
    pub fn guide(&self) -> PathBuf {
        self.path(Role::Guide)
    }

    /// The path of the checkpoint, which is removed when the run finishes.
    pub fn checkpoint(&self) -> PathBuf {
        self.path(Role::Checkpoint)
    }

    /// The path that was asked for the guide.
    pub fn requested(&self) -> &Path {
        &self.requested
    }

    fn path(&self, role: Role) -> PathBuf {
        let written = self.written[role as usize].as_ref();
        written.map_or_else(|| role.path(&self.name), |(path, _)| path.clone())
    }

    /// Writes the finished guide, and then removes the checkpoint.
    pub fn finish(&mut self, guide: Vec<u8>) -> Result<(), TrainError> {
        self.write(Role::Guide, guide)?;
        // The curve follows a guide that has had to move.
        if let Some((_, curve)) = self.written[Role::Curve as usize].clone() {
            self.write(Role::Curve, curve)?;
        }
        self.remove(Role::Checkpoint)
    }

    pub(super) fn write_checkpoint(&mut self, mut file: GuideFile) -> Result<(), TrainError> {
        if self.may_replace[Role::Guide as usize]
            && let Some(checkpoint) = &mut file.checkpoint
        {
            checkpoint.insert_bytes(REPLACES_GUIDE, &[])?;
        }
        self.write(Role::Checkpoint, file.to_bytes()?)
    }

    pub(super) fn write_curve(&mut self, curve: &[Point]) -> Result<(), TrainError> {
        let svg = learning_curve(curve).to_svg().map_err(TrainError::in_file(&self.name))?;
        self.write(Role::Curve, svg.into_bytes())
    }

    fn write(&mut self, role: Role, contents: Vec<u8>) -> Result<(), TrainError> {
        let path = role.path(&self.name);
        let replace = match &self.written[role as usize] {
            Some((own, written)) if *own == path && path.exists() => Replace::Only(written),
            None if self.may_replace[role as usize] => Replace::Anything,
            _ => Replace::Nothing,
        };
        match annai_output::write(&path, &contents, replace) {
            Err(OutputError::Changed | OutputError::NotAFile | OutputError::Folder) => {
                (self.name, self.may_replace) = (self.free_name(), [false; 3]);
                return self.write(role, contents);
            }
            Err(source) => return Err(TrainError::Output { path, source }),
            Ok(()) if self.path(role) != path => self.remove(role)?,
            Ok(()) => {}
        }
        self.written[role as usize] = Some((path, contents));
        Ok(())
    }

    fn remove(&mut self, role: Role) -> Result<(), TrainError> {
        let Some((path, contents)) = self.written[role as usize].take() else { return Ok(()) };
        annai_output::remove(&path, &contents).map_err(TrainError::in_file(&path))
    }

    /// The first of `STEM-2.EXTENSION`, `STEM-3.EXTENSION` and so on that no run uses.
    fn free_name(&self) -> PathBuf {
        let numbered = |number: u64| {
            let mut stem = self.requested.file_stem().unwrap_or_default().to_owned();
            stem.push(format!("-{number}"));
            let extension = self.requested.extension().unwrap_or_default();
            self.requested.with_file_name(stem).with_added_extension(extension)
        };
        let is_free = |name: &PathBuf| {
            Role::ALL.iter().all(|role| role.path(name).symlink_metadata().is_err())
        };
        (2..).map(numbered).find(is_free).expect("a folder holds finitely many files")
    }
}

fn entry(file: &GuideFile, name: &str) -> Option<Vec<u8>> {
    file.checkpoint.as_ref()?.bytes(name).ok()?
}
