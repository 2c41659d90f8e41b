//! What top-level names mean.

use std::sync::Arc;

use super::library::{self, Entry};
use super::rules::Macro;
use crate::data::{Kind, Value};
use crate::host::{Constraint, Globals, Slot, builtin};

/// A program sees the library's names until it defines them. The library never sees a program's.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Realm {
    User,
    Library,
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
    pub(super) unloaded: Vec<Value>,
    pub(crate) globals: Globals,
    /// Whether the library's `%racket-NAME`, where there is one, stands for `NAME`.
    pub(crate) prefers_racket: bool,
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
            Realm::User => self.import(name),
        };
        self.bind(realm, name.clone(), meaning.clone());
        meaning
    }

    /// The library's meaning of `name`, in a form that a program can assign to.
    pub(super) fn import(&mut self, name: &Arc<str>) -> Meaning {
        let variant = self.prefers_racket.then(|| Arc::from(format!("%racket-{name}")));
        let variant = variant.filter(|variant| library::entry(variant).is_some());
        match self.meaning(Realm::Library, variant.as_ref().unwrap_or(name)) {
            Meaning::Global(slot) => Meaning::Global(self.globals.add(name.clone(), Some(slot))),
            syntax => syntax,
        }
    }

    fn library_meaning(&mut self, name: &Arc<str>) -> Meaning {
        if let Some(special) = Special::named(name) {
            return Meaning::Special(special);
        }
        let constraint = Constraint::BUILT_IN.into_iter().find(|it| it.name() == &**name);
        let native =
            constraint.map(|it| Value::object(Kind::Relation(it))).or_else(|| builtin(name));
        match native.is_none().then(|| library::entry(name)).flatten() {
            Some(Entry::Macro(rules)) => return Meaning::Macro(rules.clone()),
            Some(Entry::Definition(form)) => self.unloaded.push(form.clone()),
            None => {}
        }
        let slot = self.globals.add(name.clone(), None);
        if let Some(native) = native {
            self.globals.set(slot, native);
        }
        Meaning::Global(slot)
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
