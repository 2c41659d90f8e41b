//! Best-first search: a second scheduler over the same code and states as the interleaving one.

mod best_first;
mod choice;
mod filler;
mod fingerprint;
mod ground;
mod groups;
mod oracle;
mod propagate;
mod record;
mod space;
mod view;

pub use best_first::{Frontier, Observer, Origin, SearchError, Solution, Step};
pub use choice::{Choice, ConstantCosts, Cost, ScoreError, Scorer};
pub use ground::GroundId;
pub use oracle::{Oracle, Question, Reply};
pub use space::{Candidate, SearchSpace};
pub use view::{CandidateView, Constraint, Identity, Shape, Site, TermView};
