//! Which operands a table gives a function.

use super::Function;
use crate::value::{Sort, Sorts};

/// What an operand must be. It is enough for some row to fit, since a conditional can guard it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operand {
    Integer,
    Test,
    /// Any data. A boolean counts only if the examples hold some as data.
    Data,
    /// Data that is a pair in some row and not in others, or of several sorts.
    Mixed,
    Pair,
    List,
    Integers,
    Atoms,
    Rows,
    Entries,
    /// A value like the items of the operand that is a list.
    Item,
    Atom,
}

/// What two operands must have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Agreement {
    Free,
    /// Their order does not matter.
    Symmetric,
    /// The same, and they are of one sort.
    Alike,
    SameItems,
    /// The last two are of one sort.
    Branches,
}

impl Operand {
    /// `has_booleans` says whether the examples hold booleans as data.
    #[inline]
    pub(crate) fn accepts(self, sorts: Sorts, has_booleans: bool) -> bool {
        let is_data = !sorts.has(Sort::PROCEDURE) && (has_booleans || !sorts.only(Sort::BOOLEAN));
        match self {
            Self::Integer => sorts.has(Sort::INTEGER),
            Self::Test => sorts.only(Sort::BOOLEAN),
            Self::Data | Self::Item => is_data,
            Self::Mixed => sorts.values.is_mixed() || sorts.has(Sort::PAIR),
            Self::Pair => sorts.has(Sort::PAIR),
            Self::List => sorts.has(Sort::LIST),
            Self::Integers => sorts.holds_only(Sort::INTEGER),
            Self::Atoms => sorts.holds_only(Sort::ATOM),
            Self::Rows => sorts.holds_only(Sort::ANY_LIST),
            Self::Entries => sorts.holds_only(Sort::PAIR),
            Self::Atom => is_data && sorts.has(Sort::ATOM | Sort::INTEGER | Sort::BOOLEAN),
        }
    }
}

impl Function {
    /// Whether operands of these sorts, each acceptable by itself, go together.
    #[inline]
    pub(crate) fn accepts_together(&self, sorts: &[Sorts]) -> bool {
        let position = |wanted| self.signature.iter().position(|&operand| operand == wanted);
        match (self.agreement, position(Operand::Item), position(Operand::List)) {
            (Agreement::Alike, ..) => sorts[0].has(sorts[1].values - Sort::NIL),
            (Agreement::Branches, ..) => sorts[1].has(sorts[2].values),
            (Agreement::SameItems, ..) => sorts[0].items.intersects(sorts[1].items),
            (_, Some(item), Some(list)) => sorts[item].has(sorts[list].items),
            _ => true,
        }
    }

    pub(crate) fn is_symmetric(&self) -> bool {
        matches!(self.agreement, Agreement::Symmetric | Agreement::Alike)
    }

    pub(crate) fn compares_data(&self) -> bool {
        self.agreement == Agreement::Alike
    }
}
