//! Drops the constraints of an example, at a price.

use super::agenda::{NodeId, Reached, Tally, Task};
use super::{Frontier, bounded};
use crate::engine::Stop;

impl Frontier {
    /// Lets the search drop all constraints of an example, for `price` added to the score.
    pub fn giving_up_examples_at(self, price: f32) -> Self {
        Self { example_price: Some(bounded(price)), ..self }
    }

    /// Queues a candidate that is not propagated yet. If it fails then, fewer examples may not.
    pub(super) fn offer(&mut self, reached: Reached, first_example: usize) -> Result<(), Stop> {
        let id = self.queue_to_settle(self.current_group(), reached);
        self.offer_to_give_up(id, first_example)
    }

    pub(super) fn offer_to_give_up(
        &mut self,
        parent: NodeId,
        first_example: usize,
    ) -> Result<(), Stop> {
        let Some(price) = self.example_price else { return Ok(()) };
        let Reached { candidate, tally, .. } = &self.nodes[parent as usize].reached;
        let score = tally.score + price;
        let mut examples: Vec<usize> = self
            .space
            .view(candidate)?
            .constraints()
            .map(|constraint| constraint.example())
            .collect();
        examples.dedup();
        for example in examples.into_iter().filter(|&example| example >= first_example) {
            self.queue_for(parent, score, Task::GiveUp { parent, example: example as u32 });
        }
        Ok(())
    }

    /// Queues the candidate of `parent` without `example`. `score` includes the price.
    pub(super) fn give_up(
        &mut self,
        parent: NodeId,
        example: usize,
        score: f32,
    ) -> Result<(), Stop> {
        let reached = &self.nodes[parent as usize].reached;
        let tally = Tally {
            score,
            length: reached.tally.length,
            given_up: reached.tally.given_up.update(example),
            ..Tally::default()
        };
        let candidate = self.space.without(&reached.candidate, example)?;
        self.offer(Reached { candidate, tally, origin: reached.origin }, example)?;
        self.finish_task(parent);
        Ok(())
    }
}
