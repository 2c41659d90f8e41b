//! One attempt at a problem: a program that grows as it is run on one input after another.

use annai_kanren::{Answer, Atom, Value};
use rand::RngExt;

use super::inputs::{InputDistribution, blanked};
use super::sized_walk::{SizedWalk, Subject};
use super::{FileSampler, Order};
use crate::random::Random;
use crate::sampling::{Alphabet, DrawError, Extent, Row, Target, output_of, substitute};

/// An input is first drawn afresh, up to this many times. If the program runs on none, it is drawn
/// with more and more of the first input in it.
const FRESH_TRIES: usize = 6;
const BLANKED_SHARES: [f64; 5] = [1.0, 1.0, 0.5, 0.25, 0.1];
/// The most choices for the branches that an input is the first to take.
const BRANCH_CHOICES: usize = 4;

/// `program` has an unknown for each part that none of `inputs` has reached.
pub(super) struct PartialProblem<'a> {
    sampler: &'a FileSampler<'a>,
    target: &'a Target,
    weights: Vec<f32>,
    distribution: InputDistribution,
    constants: Alphabet,
    program: Value,
    pub(super) inputs: Vec<Value>,
    /// The least that an input must be, if the program came first.
    pattern: Option<Value>,
}

impl<'a> PartialProblem<'a> {
    /// A program of about `size` choices, and one input that it runs on.
    pub(super) fn begin(
        sampler: &'a FileSampler<'a>,
        target: &'a Target,
        order: Order,
        size: usize,
        random: &mut Random,
    ) -> Result<Self, DrawError> {
        let alphabet = Alphabet::draw_of_one_kind(target.atoms, random);
        let spread = i32::from(target.is_aimed_at && random.random_bool(0.5));
        let mut partial = Self {
            sampler,
            target,
            weights: sampler.evalo.weights_of_spread(spread, random),
            constants: Alphabet::draw_apart(&alphabet, &[], random),
            distribution: sampler.inputs.distribution(size, alphabet, random),
            program: Atom::Unknown(0).into(),
            inputs: Vec::new(),
            pattern: None,
        };
        let mut pattern = Value::from(Atom::Unknown(u32::MAX - 1));
        if order == Order::ProgramFirst {
            pattern = partial.extend(&pattern, size, random)?;
            partial.pattern = Some(pattern.clone());
        }
        partial.add_input(&pattern, if order == Order::InputFirst { size } else { 1 }, random)?;
        Ok(partial)
    }

    /// Adds inputs until there are `count`, or until no other can be found.
    pub(super) fn add_inputs(&mut self, count: usize, random: &mut Random) {
        let mut varies = random.random_bool(0.8);
        while self.inputs.len() < count {
            let fresh = vec![Atom::Unknown(0).into(); if varies { FRESH_TRIES } else { 0 }];
            varies = self.add_first_of(fresh, random);
            if !varies {
                let like_first =
                    BLANKED_SHARES.map(|share| blanked(&self.inputs[0], share, random));
                let least = [self.pattern.clone(), self.pattern.clone()].into_iter().flatten();
                if !self.add_first_of(least.chain(like_first), random) {
                    return;
                }
            }
        }
    }

    fn add_first_of(
        &mut self,
        patterns: impl IntoIterator<Item = Value>,
        random: &mut Random,
    ) -> bool {
        patterns.into_iter().any(|pattern| {
            self.add_input(&pattern, random.random_range(1..=BRANCH_CHOICES), random).is_ok()
        })
    }

    fn add_input(
        &mut self,
        pattern: &Value,
        size: usize,
        random: &mut Random,
    ) -> Result<(), DrawError> {
        let input = self.sampler.inputs.draw(pattern, &self.distribution, random)?;
        if self.inputs.contains(&input) || !Extent::of_whole(&input).is_within(self.target.largest)
        {
            return Err(DrawError::Fails);
        } else if self.program.unknowns().next().is_some() {
            self.extend(&input, size, random)?;
        } else {
            self.output(&input)?;
        }
        self.inputs.push(input);
        Ok(())
    }

    /// Runs the program on `input`, with about `size` choices for the holes that this reaches.
    /// Returns what the input has become.
    fn extend(
        &mut self,
        input: &Value,
        size: usize,
        random: &mut Random,
    ) -> Result<Value, DrawError> {
        let (walker, weights) = (&self.sampler.evalo, &self.weights[..]);
        let call = vec![self.program.clone(), input.clone(), Atom::Unknown(u32::MAX).into()];
        let query = walker.relation.query(Value::list(call.clone()), vec![call]);
        let sized_walk =
            SizedWalk { walker, subject: Subject::Program, least: size, most: size, weights };
        let (answer, _) = sized_walk.walk(&query.map_err(|_| DrawError::Fails)?, random)?;
        let call = self.with_constants(&answer, random);
        let (program, rest) = call.as_pair().ok_or(DrawError::Fails)?;
        self.program = program.clone();
        Ok(rest.as_pair().ok_or(DrawError::Fails)?.0.clone())
    }

    /// Fills the variables of the program that have a type, or that show in the input or the output.
    fn with_constants(&self, answer: &Answer, random: &mut Random) -> Value {
        let Some((program, data)) = answer.term.as_pair() else { return answer.term.clone() };
        let typed = [&answer.numbers, &answer.symbols, &answer.strings].into_iter().flatten();
        let wanted: Vec<u32> = typed.chain([data]).flat_map(Value::unknowns).collect();
        let wanted: Vec<u32> = program.unknowns().filter(|it| wanted.contains(it)).collect();
        let mut constants = self.constants.fill(answer, 0.0, random);
        constants.retain(|unknown, _| wanted.contains(unknown));
        substitute(&answer.term, &constants)
    }

    fn output(&self, input: &Value) -> Result<Value, DrawError> {
        let output = output_of(&self.sampler.evalo.relation, &self.program, input)
            .ok_or(DrawError::Fails)?;
        self.sampler.language.example(input, &output).map(|_| output).ok_or(DrawError::Unwritable)
    }

    /// Puts atoms in the places that no input has reached.
    pub(super) fn close(&mut self, random: &mut Random) {
        self.program = self.program.map_atoms(|atom| match atom {
            Atom::Unknown(_) => self.constants.pick(random),
            _ => atom.clone().into(),
        });
    }

    /// The program, which must be closed, and its rows.
    pub(super) fn finish(self) -> Result<(Value, Vec<Row>), DrawError> {
        let rows = self.inputs.iter().map(|input| Ok((input.clone(), self.output(input)?)));
        let rows = rows.collect::<Result<_, DrawError>>()?;
        Ok((self.program, rows))
    }
}
