//! What top-level names mean.

use std::sync::Arc;

use super::library::{self, Entry};
use super::rules::Macro;
use crate::data::code::Constraint;
use crate::data::{Globals, Kind, Realm, Slot, Value};
use crate::host::{builtin, integer_goal};

/// Which library a program sees.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Dialect {
    #[default]
    Scheme,
    /// The Scheme library, whose `%racket-NAME`, where there is one, stands for `NAME`.
    PrefersRacket,
    /// The Racket library alone.
    Racket,
}

#[derive(Clone)]
pub(super) enum Meaning {
    Local(u32),
    Global(Slot),
    Special(Special),
    Macro(Arc<Macro>),
}

/// A form that the expander itself knows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Special {
    Quote,
    Quasiquote,
    Lambda,
    If,
    Set,
    Begin,
    Let,
    Define,
    DefineSyntax,
    Fresh,
    Conde,
    Conda,
    Condu,
    Matche,
    Pattern,
    PatternNames,
    Run,
    Load,
    Require,
    /// A declaration that makes no difference here.
    Ignored,
    Unsupported,
    /// A program's own macro that is not written with `syntax-rules`.
    Procedural,
}

/// The meanings of top-level names, and the values of those that are variables.
///
/// A name enters when it is first mentioned. For one of the library's variables, its definition
/// then waits in `unloaded` until the form that mentions it has been compiled.
#[derive(Clone, Default)]
pub(crate) struct Namespace {
    meanings: imbl::HashMap<(Realm, Arc<str>), Meaning>,
    pub(super) unloaded: Vec<(Realm, Value)>,
    pub(crate) globals: Globals,
    pub(crate) dialect: Dialect,
}

impl Special {
    fn named(name: &str) -> Option<Self> {
        Some(match name {
            "quote" => Self::Quote,
            "quasiquote" => Self::Quasiquote,
            "lambda" | "λ" => Self::Lambda,
            "if" => Self::If,
            "set!" => Self::Set,
            "begin" => Self::Begin,
            "let" => Self::Let,
            "define" => Self::Define,
            "define-syntax" => Self::DefineSyntax,
            "fresh" => Self::Fresh,
            "conde" => Self::Conde,
            "conda" => Self::Conda,
            "condu" => Self::Condu,
            "matche" => Self::Matche,
            "%pattern" => Self::Pattern,
            "%pattern-names" => Self::PatternNames,
            "%query" => Self::Run,
            "load" | "include" | "load-relative" => Self::Load,
            "require" | "local-require" => Self::Require,
            "provide" | "export" | "import" | "use-modules" | "use" | "eval-when"
            | "optimize-level" | "print-gensym" | "collect" | "collect-garbage" => Self::Ignored,
            "syntax-case" | "syntax-parse" | "define-macro" | "guard" | "with-handlers"
            | "parameterize" | "let/cc" | "let/ec" | "class" | "tabled" | "struct"
            | "define-struct" => Self::Unsupported,
            _ => return None,
        })
    }
}

impl Namespace {
    pub(super) fn meaning(&mut self, realm: Realm, name: &Arc<str>) -> Meaning {
        if let Some(meaning) = self.meanings.get(&(realm, name.clone())) {
            return meaning.clone();
        }
        let meaning = match realm {
            Realm::Library => self.library_meaning(name),
            Realm::Racket => self.racket_meaning(name),
            Realm::User => self.import(name),
        };
        self.bind(realm, name.clone(), meaning.clone());
        meaning
    }

    /// The library's meaning of `name`, in a form that a program can assign to.
    pub(super) fn import(&mut self, name: &Arc<str>) -> Meaning {
        let meaning = match self.dialect {
            Dialect::Scheme => self.meaning(Realm::Library, name),
            Dialect::PrefersRacket => {
                let variant = Arc::from(format!("%racket-{name}"));
                let name = if library::entry(&variant).is_some() { &variant } else { name };
                self.meaning(Realm::Library, name)
            }
            Dialect::Racket if library::is_racket_name(name) => self.meaning(Realm::Racket, name),
            Dialect::Racket => return Meaning::Global(self.globals.add(name.clone(), None)),
        };
        match meaning {
            Meaning::Global(slot) => Meaning::Global(self.globals.add(name.clone(), Some(slot))),
            syntax => syntax,
        }
    }

    fn racket_meaning(&mut self, name: &Arc<str>) -> Meaning {
        match (library::racket_entry(name), name.strip_prefix("%scheme-")) {
            (Some(entry), _) => self.entry_meaning(Realm::Racket, name, entry),
            (None, Some(hidden)) => self.meaning(Realm::Library, &hidden.into()),
            (None, None) => self.meaning(Realm::Library, name),
        }
    }

    fn library_meaning(&mut self, name: &Arc<str>) -> Meaning {
        if let Some(special) = Special::named(name) {
            return Meaning::Special(special);
        }
        let constraint = Constraint::BUILT_IN.into_iter().find(|it| it.name() == &**name);
        let constraint = constraint.or_else(|| integer_goal(name).map(Constraint::Primitive));
        let native =
            constraint.map(|it| Value::object(Kind::Relation(it))).or_else(|| builtin(name));
        if let Some(entry) = native.is_none().then(|| library::entry(name)).flatten() {
            return self.entry_meaning(Realm::Library, name, entry);
        }
        let slot = self.globals.add(name.clone(), None);
        if let Some(native) = native {
            self.globals.set(slot, native);
        }
        Meaning::Global(slot)
    }

    fn entry_meaning(&mut self, realm: Realm, name: &Arc<str>, entry: &Entry) -> Meaning {
        match entry {
            Entry::Macro(rules) => Meaning::Macro(rules.clone()),
            Entry::Definition(form) => {
                self.unloaded.push((realm, form.clone()));
                Meaning::Global(self.globals.add(name.clone(), None))
            }
        }
    }

    /// Loads what the search needs from the library, apart from what a program mentions.
    pub(super) fn prepare_for_goals(&mut self) {
        if self.globals.adapter.is_none()
            && let Meaning::Global(slot) = self.meaning(Realm::Library, &"%procedure->goal".into())
        {
            self.globals.adapter = Some(slot);
        }
    }

    pub(super) fn bind(&mut self, realm: Realm, name: Arc<str>, meaning: Meaning) {
        self.meanings.insert((realm, name), meaning);
    }

    /// Makes `name` a variable, unless it is one.
    pub(super) fn declare(&mut self, realm: Realm, name: Arc<str>) -> Slot {
        if let Some(Meaning::Global(slot)) = self.meanings.get(&(realm, name.clone())) {
            return *slot;
        }
        let slot = self.globals.add(name.clone(), None);
        self.bind(realm, name, Meaning::Global(slot));
        slot
    }

    pub(crate) fn define(&mut self, name: &str, value: Value) {
        let slot = self.declare(Realm::User, name.into());
        self.globals.set(slot, value);
    }

    /// Looks ahead at a top-level form. A procedure may be mentioned above its definition, and
    /// must not be taken there for syntax of the library, such as `all` or `test`.
    pub(crate) fn foresee(&mut self, form: &Value) {
        if let Some(("define" | "defrel" | "define-relation", name)) = library::header(form)
            && (Special::named(name).is_some()
                || matches!(library::entry(name), Some(Entry::Macro(_))))
        {
            self.declare(Realm::User, name.into());
        }
    }
}
