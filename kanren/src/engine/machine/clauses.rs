//! Goes through the clauses of a site that pass its pre-tests.

use super::Machine;
use crate::engine::compile::{Code, Selector, SiteId};

/// The clauses of one selector's `stretch` that have passed and are not taken yet, as bits from the
/// lowest. There are none only if no later stretch has any.
#[derive(Clone, Copy, Default)]
pub(crate) struct Live {
    pub(crate) stretch: u32,
    pub(crate) clauses: u32,
}

impl Machine {
    /// Tests a site whose inputs are in the registers.
    #[inline]
    pub(crate) fn live_clauses(&self, code: &Code, site: SiteId) -> Live {
        self.live_from(code, site, 0)
    }

    /// Takes the first live clause out, and returns its index.
    #[inline]
    pub(crate) fn take_live(&self, code: &Code, site: SiteId, live: &mut Live) -> Option<u32> {
        let first = std::num::NonZero::new(live.clauses)?.trailing_zeros();
        let clause = live.stretch * Selector::WIDTH as u32 + first;
        live.clauses &= live.clauses - 1;
        if live.clauses == 0
            && live.stretch as usize + 1 < code.sites[site as usize].selectors.len()
        {
            *live = self.later_clauses(code, site, live.stretch + 1);
        }
        Some(clause)
    }

    #[cold]
    fn later_clauses(&self, code: &Code, site: SiteId, stretch: u32) -> Live {
        self.live_from(code, site, stretch)
    }

    #[inline(always)]
    fn live_from(&self, code: &Code, site: SiteId, first: u32) -> Live {
        for (selector, stretch) in
            code.sites[site as usize].selectors[first as usize..].iter().zip(first..)
        {
            let clauses = selector.select(&self.store, &self.registers);
            if clauses != 0 {
                return Live { stretch, clauses };
            }
        }
        Live::default()
    }
}
