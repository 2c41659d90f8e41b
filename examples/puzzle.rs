//! A logic puzzle, with goals that Rust computes: `cargo run --example puzzle`.
//!
//! Ada, Bo and Cy live in a row of three houses, and each keeps one pet. Ada lives just left of
//! the cat. Bo has no fish and does not live in the middle. Cy lives in the first house, with no
//! fish either. Who lives where, and with what?

use std::error::Error;

use annai::{Goal, Limits, Program, Term, goal};

/// The owner and the pet of each house.
type Street = Vec<(String, String)>;

/// `left` is the house just before `right`.
fn just_left_of(left: &Term, right: &Term, street: &Term) -> Goal {
    goal!(fresh(before, after) { appendo(before, [left, right, ..after], street) })
}

fn solutions() -> Result<Vec<Street>, Box<dyn Error>> {
    let puzzle = goal!(|street| fresh(first, second, third, pet_1, pet_2, pet_3) {
        street == [[first, pet_1], [second, pet_2], [third, pet_3]];
        permuteo(["Ada", "Bo", "Cy"], [first, second, third]);
        permuteo(['cat, 'dog, 'fish], [pet_1, pet_2, pet_3]);
        fresh(left, right, pet, owner) {
            left == ["Ada", pet];
            right == [owner, 'cat];
            { just_left_of(&left, &right, &street) }
        };
        fresh(pet) { membero(["Bo", pet], street); pet != 'fish };
        second != "Bo";
        first == "Cy";
        pet_1 != 'fish
    });
    let answers = Program::new().query(&puzzle)?.answers(Limits::default());
    answers.map(|answer| Ok(answer?.term.to()?)).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    for (owner, pet) in solutions()?.concat() {
        println!("{owner} keeps the {pet}");
    }
    Ok(())
}

#[test]
fn the_puzzle_has_one_solution() {
    let street = [("Cy", "dog"), ("Ada", "fish"), ("Bo", "cat")];
    assert_eq!(solutions().unwrap(), [street.map(|(owner, pet)| (owner.into(), pet.into()))]);
}
