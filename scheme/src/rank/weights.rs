//! Every tuned number of the search, but for the lengths in the rows of the library.
//!
//! A *length* ranks answers. A *score* orders the search: it is the negative logarithm of a share of
//! the work. A *level* is a step in the growth of a table. *Work* estimates nanoseconds.

use annai_synth::{Conventions, Length, Work};

/// A score that grows with a length: `.0` for each unit past `.1`.
#[derive(Clone, Copy)]
pub(crate) struct Ramp(f32, f32);

impl Ramp {
    #[inline]
    pub(crate) fn at(self, length: Length) -> f32 {
        self.0 * (length.0 - self.1)
    }
}

/// What a template of recursion adds to the score and to the length.
#[derive(Clone, Copy)]
pub(crate) struct Charge(pub(crate) f32, pub(crate) Length);

/// Declares [`Weights`], a structure for each of its groups, and their one value.
macro_rules! weights {
    ($($group:ident: $Group:ident { $($name:ident: $Type:ty = $value:expr,)* })*) => {
        pub(crate) struct Weights { $(pub(crate) $group: $Group,)* }
        $(pub(crate) struct $Group { $(pub(crate) $name: $Type,)* })*
        pub(crate) const WEIGHTS: Weights = Weights { $($group: $Group { $($name: $value,)* },)* };
    };
}

weights! {
    // ---- Lengths in a table ----
    leaf: Leaves {
        variable: u8 = 2,
        helper: u8 = 2, // Less than any function of the library, since it was given to be used.
        sketch_expression: u8 = 3,
        taken_apart: u8 = 1, // A recursive call on a part is likelier than the part.
        known_constant: u8 = 2, // `'()` is likelier than a list that is known to be empty.
        outer_variable: u8 = 1,
        outer_list: u8 = 2, // A function that is given an item seldom needs the whole list too.
        item: u8 = 2,
        partner: u8 = 2, // The item of a list that runs alongside.
        derived_partner: u8 = 4, // One from which the loop's list was computed, and not by `cdr`.
        longest_plain_source: u16 = 5,
        longer_partner: u8 = 2,
        indices: [u8; 2] = [5, 6], // From 0, and from 1.
    }
    body: Bodies {
        levels_per_surcharge: usize = 3, // Of the list that a loop runs over.
        price_per_depth: usize = 2,
    }
    constant: Constants {
        basic: u8 = 3,
        integers: [(i64, u8); 17] = [
            (0, 3), (1, 3), (2, 4), (3, 5), (4, 6), (5, 6), (10, 6), (6, 7), (7, 7), (8, 7), (9, 7),
            (-1, 7), (100, 8), (12, 9), (24, 9), (60, 9), (1000, 10),
        ],
        number_in_definition: u8 = 4,
        often_new_number: u8 = 5,
        boundary: u8 = 7,
        repeated_number: u8 = 8,
        input_number: u8 = 10,
        stand_in: u8 = 9,
        repeated_atom: u8 = 6,
        input_atom: u8 = 8,
        unlisted: u8 = 9,
        for_one_row: Length = Length(4.0),
    }
    call: Calls {
        recursive: u8 = 2,
        in_test: u8 = 3, // A test seldom looks at what a recursive call gives.
        on_second_list: u8 = 3,
        on_children: u8 = 1,
        // What each way to make an argument adds.
        parts: [(&'static str, u8); 6] =
            [("cdr", 1), ("car", 1), ("cddr", 3), ("cadr", 2), ("caddr", 2), ("cadddr", 3)],
        counters: [(&'static str, u8); 2] = [("sub1", 1), ("add1", 2)],
        accumulation: [(&'static str, u8); 1] = [("(cons $0 $1)", 3)],
        // Checks of a function that counts down use small numbers, and of one on digits large ones.
        smaller_numbers: [(&'static str, u8, [i64; 2]); 4] = [
            ("sub1", 0, [0, 150]),
            ("(quotient $0 10)", 1, [20, i64::MAX]),
            ("(quotient $0 2)", 3, [4, i64::MAX]),
            ("(- $0 2)", 3, [3, 40]),
        ],
        swapped_operands: u8 = 1,
    }
    // Habits of programs that fit by chance.
    oddity: Oddities {
        doubtful_use: u16 = 4,
        number_in_list: u16 = 5,
        computed_divisibility: u16 = 8,
        longest_plain_number: u16 = 3,
        list_beside_its_items: u16 = 2,
        loop_that_only_truncates: u16 = 6,
        delay: u8 = 2, // The levels by which such an entry becomes an operand later.
    }
    // Ignoring an argument, a helper or a part that a pattern names.
    neglect: Neglect {
        with_little_evidence: Length = Length(10.0),
        with_much_evidence: Length = Length(3.0), // Such examples rule those answers out anyway.
        much_evidence: f32 = 16.0,
        few_arguments: usize = 4, // Of more, it is no surprise that some do not matter.
        share_if_unused: f32 = 0.65,
        share_if_unread: f32 = 0.35,
        share_in_test: f32 = 0.4,
        of_part: Length = Length(2.0),
        of_helper: f32 = 5.0,
        score_per_length: f32 = 0.15,
    }

    // ---- Rules. A `clause` is the score of trying one. ----
    rule: Rules {
        per_rank: f32 = 1.1, // Times the logarithm of the number of earlier answers.
        in_open_sketch: f32 = 1.0, // Each such try costs a run of the examples.
        in_base_case: f32 = 2.0,
        levels_ahead_if_advised: Length = Length(2.0), // A guide moves levels away from lengths.
    }
    lookup: Lookup {
        literal: Ramp = Ramp(0.3, 3.0),
        per_length: f32 = 0.1,
        discount: f32 = 0.6,
        data_as_test: f32 = 4.0,
        slow: f32 = 2.0,
    }
    structure: Structure {
        cons_clause: f32 = 0.1,
        snoc_clause: f32 = 0.7,
        reverse_clause: f32 = 2.0,
        unprompted: f32 = 0.9, // Peeling an item off lists that give no sign of being built so.
        blind: f32 = 1.8,
        record_field: Length = Length(1.5), // The items of a `list` form need no operator each.
    }
    operand: Operands {
        prefix_clause: f32 = 0.7,
        suffix_clause: f32 = 1.0,
        addend_clause: f32 = 1.2,
        difference_clause: f32 = 1.8,
        factor_clause: f32 = 1.0,
        divisor_clause: f32 = 0.7,
        known: Ramp = Ramp(0.15, 2.0),
        blind_factor: f32 = 0.5,
        blind_term: f32 = 1.5,
        append: f32 = 3.0, // Less these, since each item that an operand explains is evidence:
        per_share_explained: f32 = 4.0,
        per_item_explained: f32 = 0.15,
        most_items_explained: f32 = 12.0,
    }
    map: Maps {
        clause: f32 = 0.2,
        splice_clause: f32 = 0.5,
        source: Ramp = Ramp(0.25, 2.0),
        on_records: f32 = 2.5, // Lengths that never vary fit any list that was merely written out.
        uneven: f32 = 0.5,
        uneven_source: Ramp = Ramp(0.4, 2.0),
        longest_uneven_source: u16 = 8,
        per_related_item: f32 = 0.2, // These are evidence that results depend on their items.
        per_agreeing_repeat: f32 = 0.1,
        per_differing_repeat: f32 = -0.05,
        evidence: [f32; 2] = [-1.0, 2.0],
    }
    filter: Filters {
        clause: f32 = 0.2,
        sum_clause: f32 = 0.5,
        source: Ramp = Ramp(0.3, 2.0),
        on_records: f32 = 3.0,
        latest_alignment: f32 = 1.0,
        longest_addends: u16 = 10,
    }
    position: Positions {
        select_clause: f32 = 1.2,
        repeat_clause: f32 = 0.2,
        range_clause: f32 = 0.0,
        update_clause: f32 = 0.5,
        selected: Ramp = Ramp(0.4, 2.0),
        updated: Ramp = Ramp(0.5, 2.0),
        last_level_updated: usize = 8,
    }
    conditional: Conditionals {
        cover_clause: f32 = 0.7,
        split_clause: f32 = 2.0,
        length: Length = Length(5.0),
        connective: Length = Length(4.0), // With a constant boolean branch, it is `and` or `or`.
        longest_boolean_branch: u16 = 9, // A boolean is right in half the rows by chance.
        branch: Ramp = Ramp(0.25, 11.0),
        per_nat_covered: f32 = 0.25,
        most_nats_covered: f32 = 24.0,
        needless: f32 = 3.0,
        most_score: f32 = 6.0,
        test: Ramp = Ramp(0.2, 7.0),
        nats_of_bit: f32 = 0.7, // How surprising it is to give a value by chance:
        nats_of_atom: f32 = 2.0,
        nats_of_pair: f32 = 1.5,
        nats_per_part: f32 = 0.3,
    }
    cases: Cases {
        clause: f32 = 0.3,
        subject: Ramp = Ramp(0.15, 4.0),
        by_sign: f32 = 1.0,
        per_lone_case: f32 = 0.5, // One for which a single row vouches.
        case: Length = Length(4.0),
        lone_case: Length = Length(3.0),
        longest_symbol: u16 = 9, // Longer subjects divide any rows somehow.
        longest_number: u16 = 7,
    }

    // ---- Sketches and recursion ----
    sketch: Sketches {
        repeat: f32 = 3.0, // It leaves the same to be found as another, as far as examples reach.
        per_further_repeat: f32 = 1.5,
        slow: f32 = 7.0, // Its slow cases are left to the checker, which may then run for a second.
        recursion: f32 = 0.5, // The user's holes may recurse.
        scheme: f32 = 0.7,
        own_name: Length = Length(2.0),
        // A plain search goes on beside a guide's, so that a wrong guide costs a bounded factor.
        hedge: f32 = 1.5,
        omission_discount: f32 = 0.7,
    }
    recursion: Recursion {
        call_clause: f32 = 1.0,
        scheme_clause: f32 = 2.0,
        open_call: Ramp = Ramp(0.3, 2.0),
        local: Charge = Charge(0.5, Length(3.0)),
        list: Charge = Charge(0.0, Length(8.0)),
        full_list: Charge = Charge(0.3, Length(8.0)),
        two_items: Charge = Charge(1.0, Length(10.0)),
        pairs: Charge = Charge(0.3, Length(8.0)),
        nested_lists: Charge = Charge(0.0, Length(7.0)),
        natural: Charge = Charge(0.0, Length(8.0)),
        down_to_zero: Charge = Charge(0.5, Length(10.0)),
        down_to_one: Charge = Charge(1.5, Length(11.0)),
        down_to_digit: Charge = Charge(1.0, Length(11.0)),
        fold: Charge = Charge(0.5, Length(7.0)),
        reduction: Charge = Charge(1.2, Length(11.0)),
        dispatch: Charge = Charge(-1.0, Length(3.0)),
        per_clause: Length = Length(2.0),
    }

    // ---- Guides and priors ----
    advice: Advice {
        levels: [f32; 2] = [-2.0, 4.0], // An option moves a level for each nat, within these.
        least_price: f32 = 2.0,
        // A rule that is rated highly gains little, or it would find long flukes first.
        rule_scores: [f32; 2] = [-0.25, 2.5],
        recursion_scores: [f32; 2] = [-0.25, 1.5],
        score_per_nat: f32 = 1.2,
        nats_per_level: f32 = 0.5,
        speed: u64 = 2, // A guided search finds a shorter answer this much sooner, and so stops.
    }
    prior: Priors {
        length_per_nat: f32 = 2.0,
        price_per_nat: f32 = 1.0, // A prior costs twice the usual, and levels must stay few.
        lengths: [f32; 2] = [2.0, 40.0],
        most_price: u8 = 12,
    }

    // ---- Answers ----
    answer: Answers {
        core_breadth: f32 = 0.7, // The share of the nats in a length that `core` comes to.
        slack: Length = Length(8.0), // For a part, where more than the shortest whole is wanted.
    }
    // The nats in a part of a result, given the arguments.
    information: Information {
        pair: f32 = 0.1,
        bit: f32 = 0.7,
        input_atom: [f32; 2] = [0.7, 1.6],
        new_number: f32 = 0.3,
        most_of_magnitude: f32 = 4.0,
        new_atom: f32 = 1.1,
        copied_item: f32 = 0.2, // It follows the same item as in an argument.
        whole_argument: f32 = 1.0,
    }
    // Doubt is the logarithm of the number of programs as long as an answer that fit by chance.
    trust: Trust {
        hopeless_doubt: f32 = 15.0,
        hopeless_length: Length = Length(55.0),
        doubt: f32 = 3.0,
        doubtful_nats: f32 = 8.0,
        doubt_per_conditional: f32 = 3.0,
        doubtful_nats_with_conditionals: f32 = 10.0,
    }
    // How long the search goes on for a shorter answer.
    patience: Patience {
        factors: [u64; 2] = [4, 1000], // Of the work of the best answer.
        start: Work = Work(1_000_000), // The work of the first answers says nothing of the problem.
        at_even_odds: f32 = 1e8,
        growth_per_doubt: f32 = 0.5,
        doubt_per_conditional: f32 = 4.0, // A test rests on one bit for each row.
        per_shorter_program: f32 = 1.1e4,
        longest_usual: Length = Length(40.0), // Past it, an answer may be a detour.
        per_unusual_length: f32 = 1.5e7,
        most: f32 = 4e9,
        noisy_length: Length = Length(4.0), // With noise, a longer answer may patch an example.
        noisy_factor: u64 = 4,
        noisy_least: Work = Work(200_000_000),
        noisy_per_conditional: u64 = 4,
    }

    // ---- What each step is counted as ----
    work: Costs {
        question: Work = Work(2500),
        choice: Work = Work(15_000),
        answer: Work = Work(4000),
        least_free: Work = Work(40_000), // What a rule may do on a goal at no score.
        free_per_part: Work = Work(100),
        scanned_entry: Work = Work(4),
        scanned_row: Work = Work(3),
        evaluator_step: Work = Work(12),
        run: Work = Work(100),
        visit: Work = Work(150),
        open_goal: Work = Work(3000),
        open_goal_value: Work = Work(40),
        level: Work = Work(1500),
        column: Work = Work(40),
        row: Work = Work(9),
        cell: Work = Work(6),
        body: Work = Work(2000),
        body_value: Work = Work(4),
        lifted_row: Work = Work(3),
    }
}

/// What the loop around the search needs to know of it.
pub(crate) const CONVENTIONS: Conventions = Conventions {
    is_racket: true,
    is_complete: false,
    has_oracles: true,
    gives_up: true,
    uses_probes: true,
    names_parameters: true,
    nats_per_length: 0.5,
    length_per_node: Length(3.5),
    // A small program may pay more for a habit than for its forms.
    length_margin: Length(7.0),
    price_of_error: Length(16.0),
    noisy_sample_size: 12,
    shortcomings: "a sketch, a helper or a few more small checks can make this easier, and only a \
                   helper can take strings apart or compute with fractions",
};
