//! Which definitions mention which. A local variable of the same name counts as a mention, unless
//! it is a parameter of the definition itself.

use annai_kanren::Value;
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Definition;

/// Definitions are known by their indices. `users` is the converse of `uses`.
pub(crate) struct Dependencies<'a> {
    numbers: FxHashMap<&'a str, usize>,
    sketches: Vec<usize>,
    uses: Vec<Vec<usize>>,
    users: Vec<Vec<usize>>,
}

impl<'a> Dependencies<'a> {
    pub(crate) fn of(definitions: &'a [Definition]) -> Self {
        let numbers = definitions.iter().map(Definition::name).zip(0..).collect();
        let sketches = (0..definitions.len()).filter(|&it| definitions[it].has_hole()).collect();
        let mut graph = Self {
            numbers,
            sketches,
            uses: Vec::new(),
            users: vec![Vec::new(); definitions.len()],
        };
        for (user, definition) in definitions.iter().enumerate() {
            let own: FxHashSet<usize> = graph.bound_by(definition).collect();
            let mentioned = graph.mentioned_in(definition.value());
            let uses: Vec<usize> = mentioned.filter(|used| !own.contains(used)).collect();
            uses.iter().for_each(|&used| graph.users[used].push(user));
            graph.uses.push(uses);
        }
        graph
    }

    /// The definitions whose names are those of the parameters of `definition`.
    fn bound_by(&self, definition: &Definition) -> impl Iterator<Item = usize> {
        let header = definition.value().as_list().and_then(|items| items.get(1)?.as_list());
        header.into_iter().flatten().filter_map(|name| self.number(name.as_symbol()?))
    }

    pub(crate) fn number(&self, name: &str) -> Option<usize> {
        self.numbers.get(name).copied()
    }

    pub(crate) fn mentioned_in(&self, form: &Value) -> impl Iterator<Item = usize> {
        form.parts().filter_map(|part| self.number(part.as_symbol()?))
    }

    /// These definitions and all that use them, however indirectly.
    pub(crate) fn users_of(&self, numbers: impl IntoIterator<Item = usize>) -> IndexSet<usize> {
        reach(&self.users, numbers)
    }

    /// The definitions that may reach a hole.
    pub(crate) fn open(&self) -> IndexSet<usize> {
        self.users_of(self.sketches.iter().copied())
    }

    /// For each definition, the greatest `rank` of itself and of all that it uses.
    pub(crate) fn greatest_used<R: Copy + Ord>(&self, rank: &[R]) -> Vec<R> {
        let (mut greatest, mut sources) = (rank.to_vec(), Vec::from_iter(0..rank.len()));
        sources.sort_by_key(|&number| std::cmp::Reverse(rank[number]));
        for source in sources {
            let mut pending = vec![source];
            while let Some(used) = pending.pop() {
                for &user in &self.users[used] {
                    if greatest[user] < rank[source] {
                        greatest[user] = rank[source];
                        pending.push(user);
                    }
                }
            }
        }
        greatest
    }

    /// These definitions and all that they use, however indirectly.
    pub(crate) fn used_by(&self, numbers: impl IntoIterator<Item = usize>) -> IndexSet<usize> {
        reach(&self.uses, numbers)
    }
}

fn reach(edges: &[Vec<usize>], starts: impl IntoIterator<Item = usize>) -> IndexSet<usize> {
    let (mut reached, mut done): (IndexSet<usize>, _) = (starts.into_iter().collect(), 0);
    while let Some(&next) = reached.get_index(done) {
        reached.extend(&edges[next]);
        done += 1;
    }
    reached
}
