//! Whether one column of values says anything about another.

use crate::value::Datum;

/// The nats that must bear a dependence out, weakly and then strongly. Hundreds of columns are
/// tried, so less would come about by chance.
const SUPPORT: [f32; 2] = [4.5, 10.0];

/// The ways to depend, for rows of any examples and then for rows of one.
const NAMES: [[&str; 2]; 4] = [
    ["may determine", "determines"],
    ["may order", "orders"],
    ["may determine locally", "determines locally"],
    ["may order locally", "orders locally"],
];

/// Two values, and the example that they come from.
#[derive(Clone, Copy)]
pub(super) struct Observation {
    pub(super) example: usize,
    pub(super) key: Datum,
    pub(super) want: Datum,
    /// How rare the want is among the others, in nats.
    pub(super) surprise: f32,
}

/// What the pairs of some rows show. The counts are of pairs with different wants.
#[derive(Clone, Copy, Default)]
struct Pairs {
    /// The surprise of the wants that an earlier row with the same key foretold.
    foretold: f32,
    /// The surprise of the wants that follow a different one.
    varied: f32,
    tie: usize,
    rise: usize,
    fall: usize,
}

fn rank(value: Datum) -> Option<i64> {
    value.as_integer().or(value.is_boolean().then_some((value == Datum::TRUE).into()))
}

impl Pairs {
    fn add(&mut self, row: Observation, earlier: &[Observation]) {
        let order = |left, right| Some(rank(left)?.cmp(&rank(right)?));
        let (mut is_foretold, mut is_varied) = (false, false);
        for other in earlier {
            let (has_key, has_want) = (row.key.equals(other.key), row.want.equals(other.want));
            (is_foretold, is_varied) = (is_foretold || has_key, is_varied || !has_want);
            self.tie += usize::from(has_key && !has_want);
            if !has_key && !has_want {
                let orders = order(row.key, other.key).zip(order(row.want, other.want));
                self.rise += usize::from(orders.is_none_or(|(keys, wants)| keys == wants));
                self.fall += usize::from(orders.is_none_or(|(keys, wants)| keys != wants));
            }
        }
        self.foretold += if is_foretold { row.surprise } else { 0.0 };
        self.varied += if is_varied { row.surprise } else { 0.0 };
    }

    /// How far the pairs bear out that keys determine wants, and that they order them.
    fn support(self) -> [f32; 2] {
        let ordered = if self.rise.min(self.fall) == 0 { self.rise + self.fall } else { 0 };
        let share = ordered as f32 / (ordered + self.tie).max(1) as f32;
        [if self.tie == 0 { self.foretold } else { 0.0 }, 0.7 * share * share * self.varied]
    }

    fn is_refuted(self) -> bool {
        self.tie > 0 && self.rise > 0 && self.fall > 0
    }
}

/// The support for each way in which wants depend on keys.
#[derive(Clone, Copy, Default)]
pub(super) struct Dependence([f32; NAMES.len()]);

impl Dependence {
    /// The rows of one example are next to each other.
    pub(super) fn of(rows: &[Observation]) -> Self {
        let (mut all, mut local, mut start) = (Pairs::default(), Pairs::default(), 0);
        for (index, &row) in rows.iter().enumerate() {
            start = if rows[start].example == row.example { start } else { index };
            local.add(row, &rows[start..index]);
            if local.is_refuted() {
                return Self::default();
            }
            all.add(row, if all.is_refuted() { &[] } else { &rows[..index] });
        }
        let ([determines, orders], local) = (all.support(), local.support());
        Self([determines, orders, determines.max(local[0]), orders.max(local[1])])
    }

    /// The most support that either has for each way.
    pub(super) fn join(self, other: Self) -> Self {
        Self(std::array::from_fn(|way| self.0[way].max(other.0[way])))
    }

    /// The names of the ways that have far more support here than in `known`.
    pub(super) fn beyond(self, known: Self) -> impl Iterator<Item = &'static str> {
        let is_new = move |&way: &usize| {
            self.0[way] > 1.3 * known.0[way] && (way < 2 || self.0[way] > self.0[way - 2])
        };
        (0..NAMES.len()).filter(is_new).filter_map(move |way| {
            Some(NAMES[way][SUPPORT.iter().rposition(|&least| self.0[way] >= least)?])
        })
    }
}
