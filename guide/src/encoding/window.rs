//! Chooses the few places of a constraint that a network sees, and describes each as a token.
//!
//! A window holds the top of each argument and the surroundings of its best matches. So it looks
//! the same however long the lists are, which lets a guide trained on small problems solve large
//! ones, and lets most steps reuse an embedding.

use annai_kanren::Site;

use super::Settings;
use super::matches::{Counterparts, Matched, Place};
use crate::features::{ARGUMENTS, Family, Features, Flag};
use crate::terms::{Kind, NodeId, Terms};
use crate::{EdgeKind, Token};

/// A constraint's own token, and then the places that are shown, in prefix order.
pub(super) struct Window {
    pub(super) constraint: Token,
    pub(super) shown: Vec<Shown>,
}

pub(super) struct Shown {
    pub(super) token: Token,
    pub(super) node: NodeId,
    /// The edge that leads here, from an index into `shown` or else from the constraint.
    pub(super) edge: Option<(EdgeKind, Option<usize>)>,
    /// The arguments that unify with this term, a bit for each.
    pub(super) unifies: u8,
}

/// All that is known about one candidate. `in_focus` says, by node, whether a variable belongs to
/// the constraint that is unfolded next.
pub(super) struct WindowBuilder<'a, 'b> {
    pub(super) settings: &'b Settings,
    pub(super) features: &'b Features,
    pub(super) terms: &'b Terms<'a>,
    pub(super) in_focus: &'b [bool],
}

impl WindowBuilder<'_, '_> {
    pub(super) fn window(
        &self,
        constraint: &Matched<'_>,
        counterparts: &Counterparts,
        is_first: bool,
    ) -> Window {
        let mut within = vec![0_u8; self.terms.len()];
        for (argument, places) in constraint.arguments.iter().enumerate() {
            places.iter().for_each(|place| within[place.node as usize] |= 1 << argument);
        }
        let mut window = Window {
            constraint: self.heading(constraint.site, counterparts, is_first),
            shown: Vec::new(),
        };
        for (argument, places) in constraint.arguments.iter().enumerate() {
            let tokens =
                TokenBuilder { builder: self, counterparts, within: &within, argument, places };
            tokens.show(&self.select(places, counterparts), &mut window.shown);
        }
        if self.settings.annotated {
            mark_found(&mut window.shown, constraint, counterparts);
        } else {
            self.number_leaves(&mut window.shown);
        }
        window
    }

    /// Names atoms and variables by first appearance. The paper has a token for each of its nine
    /// atoms, and this does the same for any.
    fn number_leaves(&self, shown: &mut [Shown]) {
        let mut leaves = Vec::new();
        for Shown { token, node, .. } in shown {
            if matches!(self.terms.node(*node).kind, Kind::Atom | Kind::Variable) {
                let ordinal = leaves.iter().position(|leaf| leaf == node).unwrap_or_else(|| {
                    leaves.push(*node);
                    leaves.len() - 1
                });
                self.features.of_ordinal(ordinal).into_iter().for_each(|name| token.insert(name));
            }
        }
    }

    fn heading(&self, site: Site<'_>, counterparts: &Counterparts, is_first: bool) -> Token {
        let flags = [(Flag::First, is_first), (Flag::Alone, counterparts.examples == 1)];
        let flags = flags.into_iter().filter(|&(_, holds)| holds && self.settings.annotated);
        flags.map(|(flag, _)| flag.index()).chain([self.features.of_site(site)]).collect()
    }

    /// The indices of the places to show, sorted.
    fn select(&self, places: &[Place], counterparts: &Counterparts) -> Vec<usize> {
        let top = places.iter().take(self.settings.places);
        let mut chosen: Vec<usize> =
            (0..top.take_while(|place| place.depth <= self.settings.depth).count()).collect();
        let matched = places.iter().fold(0, |matched, place| matched | place.unifies);
        for bit in (0..ARGUMENTS).map(|other| 1 << other).filter(|bit| matched & bit != 0) {
            let here = |place: &Place| place.unifies & bit != 0;
            let everywhere = |place: &Place| {
                here(place)
                    && counterparts.agreement(place).is_some_and(|all| all.unifies & bit != 0)
            };
            if places.iter().any(everywhere) {
                chosen.extend(around_nearest(places, everywhere));
            } else {
                chosen.extend(around_nearest(places, here));
            }
        }
        if self.settings.shows_hole {
            chosen.extend(around_nearest(places, |place| self.in_focus[place.node as usize]));
        }
        chosen.sort_unstable();
        chosen.dedup();
        chosen
    }
}

/// Notes on each argument's root where it was found, so that a network need not carry that from a
/// match that lies far off.
fn mark_found(shown: &mut [Shown], constraint: &Matched<'_>, counterparts: &Counterparts) {
    let roots = shown.iter_mut().filter(|shown| matches!(shown.edge, Some((_, None))));
    let matches: Vec<(u8, u8)> = constraint
        .arguments
        .iter()
        .map(|places| {
            let matched = places.iter().filter(|place| place.unifies != 0);
            matched.fold((0, 0), |(here, everywhere), place| {
                (
                    here | place.unifies,
                    everywhere | counterparts.agreement(place).map_or(0, |all| all.unifies),
                )
            })
        })
        .collect();
    for (argument, root) in roots.enumerate() {
        for (other, &(here, everywhere)) in matches.iter().enumerate() {
            for (family, patterns) in [(Family::Found, here), (Family::FoundEverywhere, everywhere)]
            {
                if patterns >> argument & 1 != 0 {
                    root.token.insert(family.index(other));
                }
            }
        }
    }
}

/// The pair around the wanted car that is nearest the root, and that around the nearest wanted cdr,
/// each with its halves. With one of each kind, a kind that is not shown does not exist.
fn around_nearest(
    places: &[Place],
    is_wanted: impl Fn(&Place) -> bool,
) -> impl Iterator<Item = usize> {
    // After the root, places alternate between cars and cdrs.
    let nearest = move |first| places.iter().skip(first).step_by(2).find(|place| is_wanted(place));
    [1, 2].into_iter().filter_map(nearest).flat_map(|place| {
        let (pair, car) = (place.parent as usize, places[place.parent as usize].halves as usize);
        [pair, car, car + 1]
    })
}

/// Describes the places of one argument. `within` gives, by node, the arguments that contain it.
struct TokenBuilder<'a, 'b> {
    builder: &'b WindowBuilder<'a, 'b>,
    counterparts: &'b Counterparts,
    within: &'b [u8],
    argument: usize,
    places: &'b [Place],
}

impl TokenBuilder<'_, '_> {
    fn show(&self, chosen: &[usize], shown: &mut Vec<Shown>) {
        let is_chosen = |index: usize| chosen.binary_search(&index).is_ok();
        let tops = chosen
            .iter()
            .rev()
            .filter(|&&index| index == 0 || !is_chosen(self.places[index].parent as usize));
        let mut pending: Vec<(usize, Option<usize>)> = tops.map(|&index| (index, None)).collect();
        while let Some((index, parent)) = pending.pop() {
            let place = &self.places[index];
            let car = place.halves as usize;
            let halves = [car + 1, car].into_iter().filter(|&half| car > 0 && is_chosen(half));
            let before = pending.len();
            pending.extend(halves.map(|half| (half, Some(shown.len()))));
            let side = self.side(index);
            let edge = (index == 0 || parent.is_some()).then_some((side, parent));
            let mut token = self.token(place, pending.len() > before);
            if self.builder.settings.annotated {
                self.annotate(&mut token, place, side, edge.is_none());
            }
            shown.push(Shown { token, node: place.node, edge, unifies: place.unifies });
        }
    }

    fn side(&self, index: usize) -> EdgeKind {
        match self.places[self.places[index].parent as usize].halves as usize {
            _ if index == 0 => EdgeKind::Argument(self.argument as u8),
            car if car == index => EdgeKind::Car,
            _ => EdgeKind::Cdr,
        }
    }

    fn token(&self, place: &Place, is_open: bool) -> Token {
        let node = self.builder.terms.node(place.node);
        match (node.kind, node.view.as_atom()) {
            (_, Some(atom)) => Token::from_iter([self.builder.features.of_atom(&atom)]),
            (Kind::Variable, _) => Token::from_iter([Flag::Variable.index()]),
            _ if is_open => Token::from_iter([Flag::Pair.index()]),
            _ => Token::from_iter([Flag::Pair.index(), Flag::Closed.index()]),
        }
    }

    fn annotate(&self, token: &mut Token, place: &Place, side: EdgeKind, is_detached: bool) {
        let agreement = self.counterparts.agreement(place);
        let flags = [
            (Flag::Ground, self.builder.terms.node(place.node).is_ground),
            (Flag::Car, side == EdgeKind::Car),
            (Flag::Cdr, side == EdgeKind::Cdr),
            (Flag::Detached, is_detached),
            (Flag::Invariant, agreement.is_some_and(|all| all.is_invariant)),
            (Flag::InFocus, self.builder.in_focus[place.node as usize]),
        ];
        let elsewhere = self.within[place.node as usize] & !(1 << self.argument);
        let features = (flags
            .into_iter()
            .filter(|&(_, holds)| holds)
            .map(|(flag, _)| flag.index()))
        .chain([Family::Depth.index(place.depth as usize), Family::Within.index(self.argument)])
        .chain(Family::AlsoWithin.indices(elsewhere))
        .chain(Family::Unifies.indices(place.unifies))
        .chain(Family::UnifiesEverywhere.indices(agreement.map_or(0, |all| all.unifies)));
        features.for_each(|feature| token.insert(feature));
    }
}
