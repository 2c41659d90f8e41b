//! The `goal!` and `term!` macros.

/// Writes a [`Goal`](crate::Goal), or with `|variables|` in front an [`OpenGoal`](crate::OpenGoal).
///
/// | Goal | Meaning |
/// | --- | --- |
/// | `a == b`, `a != b` | `==` and `=/=`, between two [`term!`](crate::term)s |
/// | `name(a, b)`, `"*o"(a, b, c)` | a call of a relation of the program or the library |
/// | `fresh(x, y) { goals }` | new variables |
/// | `conde { { goals } { goals } }` | alternatives |
/// | `{ expression }` | a `Goal` that Rust computes |
///
/// Goals are separated by semicolons.
///
/// ```
/// use annai_kanren::{Limits, Program, goal};
///
/// let mut program = Program::new();
/// program.define_relation("lasto", &goal!(|items, last| conde {
///     { items == [last] }
///     { fresh(first, rest) { items == [first, ..rest]; lasto(rest, last) } }
/// }))?;
///
/// let numbers = vec![1, 2, 3];
/// let query = program.query(&goal!(|last| lasto(numbers, last); last != 0))?;
/// let answer = query.answers(Limits::default()).next().unwrap()?;
/// assert_eq!(answer.term.to::<i64>()?, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[macro_export]
macro_rules! goal {
    (|$($variable:ident),+| $($goals:tt)*) => {{
        $(let $variable = $crate::Term::variable(stringify!($variable));)+
        $crate::OpenGoal::new(&[$(&$variable),+], $crate::goal!($($goals)*))
    }};
    (@list [$($done:expr),*]) => { ::std::vec![$($done),*] };
    (@list [$($done:expr),*] fresh($($variable:ident),*) { $($goals:tt)* } $(; $($rest:tt)*)?) => {
        $crate::goal!(@list [$($done,)* {
            $(let $variable = $crate::Term::variable(stringify!($variable));)*
            $crate::Goal::fresh(&[$(&$variable),*], $crate::goal!(@list [] $($goals)*))
        }] $($($rest)*)?)
    };
    (@list [$($done:expr),*] conde { $({ $($goals:tt)* })+ } $(; $($rest:tt)*)?) => {
        $crate::goal!(@list [
            $($done,)* $crate::Goal::conde([$($crate::goal!(@list [] $($goals)*)),+])
        ] $($($rest)*)?)
    };
    (@list $done:tt $left:tt == $right:tt $(; $($rest:tt)*)?) => {
        $crate::goal!(@list $done "=="($left, $right) $(; $($rest)*)?)
    };
    (@list $done:tt $left:tt != $right:tt $(; $($rest:tt)*)?) => {
        $crate::goal!(@list $done "=/="($left, $right) $(; $($rest)*)?)
    };
    (@list [$($done:expr),*] $goal:block $(; $($rest:tt)*)?) => {
        $crate::goal!(@list [$($done,)* $goal] $($($rest)*)?)
    };
    (@list [$($done:expr),*] $name:tt($($argument:tt),* $(,)?) $(; $($rest:tt)*)?) => {
        $crate::goal!(@list [
            $($done,)* $crate::Goal::call($crate::goal!(@name $name), [$($crate::term!($argument)),*])
        ] $($($rest)*)?)
    };
    (@list $done:tt $($rest:tt)*) => {
        ::std::compile_error!(concat!("expected a goal at `", stringify!($($rest)*), "`"))
    };
    (@name $name:ident) => { stringify!($name) };
    (@name $name:literal) => { $name };
    ($($goals:tt)*) => { $crate::Goal::all($crate::goal!(@list [] $($goals)*)) };
}

/// Writes a [`Term`](crate::Term).
///
/// | Term | Meaning |
/// | --- | --- |
/// | `x`, `1`, `"text"`, `(expression)` | a clone of a `Term`, or of anything that converts to one |
/// | `'name` | a symbol |
/// | `[a, b]`, `[a, b, ..rest]` | a list |
///
/// ```
/// use annai_kanren::{Limits, Program, goal, term};
///
/// let pair = term!(['point, (-1), ..["two"]]);
/// let answer = Program::new().query(&goal!(|q| q == pair))?.answers(Limits::default()).next();
/// assert_eq!(answer.unwrap()?.to_string(), r#"(point -1 "two")"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[macro_export]
macro_rules! term {
    ([]) => { $crate::Term::from($crate::Value::NIL) };
    ([.. $rest:tt]) => { $crate::term!($rest) };
    ([$first:tt $(, $($rest:tt)*)?]) => {
        $crate::Term::cons($crate::term!($first), $crate::term!([$($($rest)*)?]))
    };
    ($symbol:lifetime) => { $crate::Term::from($crate::Value::symbol(&stringify!($symbol)[1..])) };
    (($value:expr)) => { $crate::term!($value) };
    ($value:expr) => { $crate::Term::from(::std::clone::Clone::clone(&$value)) };
}
