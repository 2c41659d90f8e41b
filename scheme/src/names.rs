//! Names for the variables that an answer binds.

use super::compile::Scope;
use super::runtime::{Code, Form, Function, Name, NodeId};
use super::table::{Grammar, Sorts};

/// Names that an answer may need for their usual meaning, beside those of the library.
const RESERVED: [&str; 9] =
    ["count", "filter", "map", "sort", "match", "cond", "case", "time", "let"];

/// The first of `wishes` that means nothing yet, or else the first with a number after it.
pub(super) fn fresh_name(
    wishes: &[impl AsRef<str>],
    scope: &Scope,
    grammar: &Grammar,
    code: &mut Code,
) -> Name {
    let first = wishes.first().map_or("x", AsRef::as_ref);
    let wished = wishes.iter().map(|wish| wish.as_ref().to_owned());
    let mut spellings = wished.chain((2..).map(|number| format!("{first}{number}")));
    let free = spellings.find_map(|spelling| {
        let is_taken = RESERVED.contains(&&*spelling)
            || grammar.shadowed.contains(&spelling)
            || Function::number(&spelling).is_some();
        Some(code.name(&spelling)).filter(|&name| !is_taken && scope.find(name).is_none())
    });
    free.unwrap_or_default()
}

/// The word for one of `plural`, if it looks like a plural.
fn singular(plural: &str) -> Option<String> {
    let endings = [
        ("children", "child"),
        ("people", "person"),
        ("ies", "y"),
        ("xss", "xs"),
        ("shes", "sh"),
        ("ches", "ch"),
        ("xes", "x"),
        ("sses", "ss"),
        ("ss", ""),
        ("us", ""),
        ("is", ""),
    ];
    match endings.iter().find(|(ending, _)| plural.ends_with(ending)) {
        Some((_, "")) => None,
        Some((ending, replacement)) => {
            Some(format!("{}{replacement}", plural.strip_suffix(ending)?))
        }
        None => plural.strip_suffix('s').map(str::to_owned),
    }
    .filter(|word| {
        word.starts_with(char::is_alphabetic)
            && word.chars().all(|it| it.is_alphanumeric() || it == '-')
    })
}

/// Names for an item of the list that `list` computes, best first.
pub(super) fn item_names(code: &Code, list: NodeId, sorts: Sorts) -> Vec<String> {
    let by_list = match code[list].form {
        Form::Variable(name) => singular(code.spelling(name)),
        _ => None,
    };
    let by_sort: &[&str] = match sorts.values {
        Sorts::DOTTED => &["entry", "other"],
        _ if sorts.only(Sorts::ANY_LIST) => &["row", "group", "other"],
        _ => &["x", "y", "z", "item"],
    };
    by_list.into_iter().chain(by_sort.iter().map(|&name| name.to_owned())).collect()
}
