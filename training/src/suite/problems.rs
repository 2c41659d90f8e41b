//! A named list of problems.

use annai_kanren::Source;
use annai_problem::{ProblemError, SuiteEntry};

use super::Family;
use crate::Language;

/// Problems to measure a guide on. `sizes`, if present, has an entry for each.
pub struct Suite {
    /// What tables and plots call it.
    pub name: String,
    /// The problems.
    pub entries: Vec<SuiteEntry>,
    /// For a family, the N of each problem, rising. A family ends at its first failure.
    pub sizes: Option<Vec<usize>>,
    /// The steps that a problem is allowed, unless the limits say otherwise.
    pub default_steps: Option<u64>,
}

impl Suite {
    /// The problems in a suite file. One that `language` lacks the means for is an error now, before
    /// any time is spent.
    pub fn read(name: String, file: &Source, language: &Language) -> Result<Self, ProblemError> {
        let entries = SuiteEntry::read_all(file)?;
        entries.iter().try_for_each(|entry| language.accepts(&entry.problem))?;
        Ok(Self { name, entries, sizes: None, default_steps: None })
    }

    /// A family of problems, each with its N.
    pub fn of_family(family: Family, problems: Vec<(usize, SuiteEntry)>) -> Self {
        let (sizes, entries) = problems.into_iter().unzip();
        Self { name: family.name().into(), entries, sizes: Some(sizes), default_steps: None }
    }
}
