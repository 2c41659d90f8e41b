//! Names for new variables.

use rustc_hash::FxHashSet;

const LETTERS: [&str; 6] = ["x", "y", "z", "u", "v", "w"];

/// Hands out names that differ from each other and from every name in `taken`.
pub struct FreshNames {
    taken: FxHashSet<String>,
    /// The variable names handed out so far, in order.
    variables: Vec<String>,
    letters_tried: usize,
}

impl FreshNames {
    /// A supply of names that are not among `taken`.
    pub fn avoiding<'a>(taken: impl IntoIterator<Item = &'a str>) -> Self {
        let taken = taken.into_iter().map(str::to_owned).collect();
        Self { taken, variables: Vec::new(), letters_tried: 0 }
    }

    /// The variable at `position` in the sequence `x`, `y`, ... `w`, `x2`, `y2` and so on.
    pub fn variable(&mut self, position: usize) -> String {
        while self.variables.len() <= position {
            let tried = self.letters_tried;
            let name = numbered(LETTERS[tried % LETTERS.len()], 1 + tried / LETTERS.len());
            self.letters_tried += 1;
            if self.taken.insert(name.clone()) {
                self.variables.push(name);
            }
        }
        self.variables[position].clone()
    }

    /// `stem` itself if that is free, and otherwise `stem` with a number.
    pub fn like(&mut self, stem: &str) -> String {
        let mut names = (1..).map(|number| numbered(stem, number));
        names.find(|name| self.taken.insert(name.clone())).unwrap_or_default()
    }
}

fn numbered(stem: &str, number: usize) -> String {
    if number == 1 { stem.to_owned() } else { format!("{stem}{number}") }
}
