//! Runs a relation with clauses chosen at random.

use std::ops::{Range, RangeInclusive};

use annai_kanren::{Answer, Limits, Query, Relation, SearchSpace};
use rand::RngExt;

use crate::random::Random;

/// A walk gives up after this many times the choices that it may keep.
const PATIENCE: usize = 4;

/// Added to a featured clause's weight, whose mean is 2.
const FEATURED_WEIGHT: f32 = 4.0;

/// A clause's position among all clauses of a relation, site by site.
pub(crate) type ClauseId = usize;

/// A finished walk, with the clauses that it chose in order.
pub(crate) struct Walk {
    pub(crate) answer: Answer,
    pub(crate) clauses: Vec<ClauseId>,
}

/// `first_clauses` has an entry for each site, and one more for the end.
pub(crate) struct Walker {
    pub(crate) relation: Relation,
    first_clauses: Vec<ClauseId>,
}

impl Walker {
    pub(crate) fn new(relation: Relation) -> Self {
        let ends = relation.sites().scan(0, |end, site| {
            *end += site.clauses().len();
            Some(*end)
        });
        Self { first_clauses: [0].into_iter().chain(ends).collect(), relation }
    }

    pub(crate) fn clause_count(&self) -> usize {
        self.first_clauses[self.first_clauses.len() - 1]
    }

    pub(crate) fn clause_names(&self) -> Vec<String> {
        self.relation.sites().flat_map(|site| site.clauses().map(String::from)).collect()
    }

    /// The clauses of the site with this index.
    pub(crate) fn clauses_at(&self, site: usize) -> Range<ClauseId> {
        self.first_clauses[site]..self.first_clauses[site + 1]
    }

    /// A weight for each clause. They are equal if `spread` is 0, and far apart if it is 2.
    pub(crate) fn weights_of_spread(&self, spread: i32, random: &mut Random) -> Vec<f32> {
        (0..self.clause_count()).map(|_| exponential(random).powi(spread)).collect()
    }

    /// A weight for each clause. Their spread is wide, so that each walk has a bias of its own.
    pub(crate) fn draw_weights(&self, featured: Option<ClauseId>, random: &mut Random) -> Vec<f32> {
        let mut weights = self.weights_of_spread(2, random);
        featured.into_iter().for_each(|clause| weights[clause] += FEATURED_WEIGHT);
        weights
    }

    /// Walks to an answer of `query`, in a number of choices within `sizes`. A clause is chosen in
    /// proportion to `weight`, which is also given the clause chosen before.
    pub(crate) fn walk(
        &self,
        query: &Query,
        sizes: RangeInclusive<usize>,
        weight: impl Fn(Option<ClauseId>, ClauseId) -> f32,
        random: &mut Random,
    ) -> Option<Walk> {
        let mut space = SearchSpace::new(query, Limits::default());
        // The candidate before each choice, and then the latest.
        let mut path = vec![space.root().ok()??];
        let mut clauses: Vec<ClauseId> = Vec::new();
        for _ in 0..PATIENCE * (sizes.end() + 1) {
            let latest = path.last()?;
            let Some(site) = space.next_site(latest).ok()? else {
                if sizes.contains(&clauses.len()) {
                    let answer = space.answer(latest).ok()?;
                    return answer.waiting.is_empty().then_some(Walk { answer, clauses });
                }
                // Taking back the last few choices is far cheaper than starting again.
                clauses.truncate(clauses.len().saturating_sub(random.random_range(1..=4)));
                path.truncate(clauses.len() + 1);
                continue;
            };
            if clauses.len() + space.view(latest).ok()?.constraints().len() > *sizes.end() {
                return None;
            }
            let options = self.clauses_at(site);
            let weights = options.clone().map(|clause| weight(clauses.last().copied(), clause));
            let with_child = |clause| Some((clause, space.child(latest, clause).ok()??));
            let (clause, child) = shuffled(weights, random).into_iter().find_map(with_child)?;
            clauses.push(options.start + clause);
            path.push(child);
        }
        None
    }
}

/// The indices of the positive weights, each drawn in proportion to its weight among those left.
pub(crate) fn shuffled(weights: impl Iterator<Item = f32>, random: &mut Random) -> Vec<usize> {
    let positive = weights.enumerate().filter(|&(_, weight)| weight > 0.0);
    let mut keyed: Vec<_> =
        positive.map(|(index, weight)| (exponential(random) / weight, index)).collect();
    keyed.sort_by(|left, right| left.0.total_cmp(&right.0));
    keyed.into_iter().map(|(_, index)| index).collect()
}

fn exponential(random: &mut Random) -> f32 {
    -random.random_range(f32::EPSILON..1.0).ln()
}
