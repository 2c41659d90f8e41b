//! Describes integers by what arithmetic and bit operations do to them. There are too many to name,
//! and their digits would tell a small network little.

use super::labels::{Label, Labels, magnitude, signed};

/// A number's size and sign, its lowest and highest bits, and how many are set.
pub(super) fn of_one(number: i64, labels: Labels<'_>) -> impl Iterator<Item = u16> {
    let word = number as u32;
    let low_run = i64::from(word.trailing_ones()) - i64::from(word.trailing_zeros());
    let bits =
        [0, 1, 2, 30, 31].into_iter().enumerate().filter(move |(_, bit)| word >> bit & 1 == 1);
    let sizes = [
        (Label::Value, signed(number)),
        (Label::Width, width(number).div_ceil(4) as usize),
        (Label::Ones, magnitude(word.count_ones().into())),
        (Label::LowRun, signed(low_run)),
    ];
    let members = sizes.into_iter().chain(bits.map(|(member, _)| (Label::Bit, member)));
    members.map(move |(label, member)| labels.of(label, member))
}

/// How far apart two numbers are, whether one is a simple multiple of the other, and how the bits
/// of the second overlap with those of the first when that is shifted, inverted or negated.
pub(super) fn of_two(first: i64, second: i64, labels: Labels<'_>) -> impl Iterator<Item = u16> {
    let (word, other) = (first as u32, second as u32);
    let sizes = [
        (Label::Change, signed(second.saturating_sub(first))),
        (Label::WidthChange, signed(i64::from(width(second)) - i64::from(width(first)))),
        (Label::LowAgreement, magnitude((word ^ other).trailing_zeros().into())),
    ];
    let ratios = [ratios(first, second), ratios(second, first)].into_iter().flatten();
    let images = [word, !word, word.wrapping_neg(), word << 1, word >> 1, word << 2, word >> 2];
    let overlaps = images.into_iter().flat_map(move |image| overlaps(image, other));
    let members = (sizes.into_iter())
        .chain(holding(ratios).map(|member| (Label::Ratio, member)))
        .chain(holding(overlaps).map(|member| (Label::Overlap, member)));
    members.map(move |(label, member)| labels.of(label, member))
}

fn width(number: i64) -> u32 {
    u64::BITS - number.unsigned_abs().leading_zeros()
}

fn ratios(part: i64, whole: i64) -> [bool; 4] {
    let is_times = |factor| part.checked_mul(factor) == Some(whole);
    [whole >> 1 == part, is_times(-1), is_times(part), whole.checked_rem(part) == Some(0)]
}

fn overlaps(image: u32, word: u32) -> [bool; 5] {
    let (differing, span) = ((image ^ word).count_ones(), width((image | word).into()));
    let is_near = (image.wrapping_sub(word) as i32).unsigned_abs() <= 2;
    [image & !word == 0, word & !image == 0, is_near, differing <= 2, 4 * differing <= span]
}

/// The positions of the facts that hold.
fn holding(facts: impl Iterator<Item = bool>) -> impl Iterator<Item = usize> {
    facts.enumerate().filter_map(|(position, holds)| holds.then_some(position))
}
