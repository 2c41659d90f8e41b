//! Names for the variables that an answer binds.

use super::Tables;
use crate::eval::{Code, Form, Name, NodeId, Role, Scope};
use crate::library::FunctionId;
use crate::value::{Sort, Sorts};

/// Names that an answer may need for their usual meaning, beside those of the library.
const RESERVED: [&str; 9] =
    ["count", "filter", "map", "sort", "match", "cond", "case", "time", "let"];

impl Tables {
    /// Binds in `scope` the first of `wishes` that means nothing yet, or else the first with a
    /// number after it.
    pub(crate) fn bind_fresh(&mut self, wishes: &[impl AsRef<str>], scope: &mut Scope) -> Name {
        let (shadowed, code) = (&self.grammar.shadowed, &mut self.runtime.code);
        let first = wishes.first().map_or("x", AsRef::as_ref);
        let wished = wishes.iter().map(|wish| wish.as_ref().to_owned());
        let spellings = wished.chain((2..).map(|number| format!("{first}{number}")));
        let usable = spellings.filter(|spelling| {
            !RESERVED.contains(&&**spelling)
                && !shadowed.contains(spelling)
                && FunctionId::named(spelling).is_none()
        });
        let name =
            usable.map(|spelling| code.name(&spelling)).find(|&name| scope.find(name).is_none());
        let name = name.expect("the numbers do not end");
        scope.bind(name, Role::Data);
        name
    }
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
            && word.chars().all(|letter| letter.is_alphanumeric() || letter == '-')
    })
}

/// Names for an item of the list that `list` computes, best first.
pub(crate) fn item_names(code: &Code, list: NodeId, sorts: Sorts) -> Vec<String> {
    let by_list = match code[list].form {
        Form::Variable(name) => singular(code.spelling(name)),
        _ => None,
    };
    let by_sort: &[&str] = match sorts.values {
        Sort::DOTTED => &["entry", "other"],
        _ if sorts.only(Sort::ANY_LIST) => &["row", "group", "other"],
        _ => &["x", "y", "z", "item"],
    };
    by_list.into_iter().chain(by_sort.iter().map(|&name| name.to_owned())).collect()
}
