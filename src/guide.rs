//! The guides, by the names that `--guide` takes.

use std::path::{Path, PathBuf};

use annai_guide::{
    Adviser, FileError, GrammarFile, GuideFile, Head, Kind, NeuralScorer, read_bytes,
};
use annai_kanren::ConstantCosts;
use annai_synth::Strategy;
use annai_training::{Language, LanguageError, NeuralRater};

use crate::{Grammar, Method};

/// The guides that are built in, by language, kind and head. Of each language's, the best is first.
const SHIPPED: [(&str, Kind, Head, &[u8]); 5] = [
    ("scheme", Kind::Lstm, Head::Clauses, include_bytes!("../guides/scheme-lstm.safetensors")),
    ("mini", Kind::Lstm, Head::Clauses, include_bytes!("../guides/mini-lstm.safetensors")),
    ("mini", Kind::Gnn, Head::Clauses, include_bytes!("../guides/mini-gnn.safetensors")),
    (
        "mini",
        Kind::ProgramLstm,
        Head::Clauses,
        include_bytes!("../guides/mini-program-lstm.safetensors"),
    ),
    ("mini", Kind::Lstm, Head::Candidates, include_bytes!("../guides/mini-paper-lstm.safetensors")),
];

/// The grammars that are built in, of generated programs.
const SHIPPED_GRAMMARS: [(&str, &[u8]); 2] = [
    ("scheme", include_bytes!("../guides/scheme-pcfg.safetensors")),
    ("mini", include_bytes!("../guides/mini-pcfg.safetensors")),
];

/// What orders a search. A clone can search on another thread.
#[derive(Clone)]
pub struct Guide(Order);

#[derive(Clone)]
enum Order {
    Interleaving,
    Constant(ConstantCosts),
    Learned(Box<NeuralScorer>),
    Advised(NeuralRater),
    Likeliest(Grammar),
}

impl Order {
    /// What the contents of a guide file make of `language`.
    fn read(bytes: &[u8], language: &Language) -> Result<Self, FileError> {
        if let Some(file) = GrammarFile::from_bytes(bytes)? {
            return Ok(Self::Likeliest(Grammar(file.grammar_for(language.name())?)));
        }
        let file = GuideFile::from_bytes(bytes)?;
        Ok(match language.interpreter() {
            None => Self::Advised(NeuralRater(Adviser::from_file(&file, language.name())?)),
            Some(interpreter) => Self::Learned(
                NeuralScorer::from_file(&file, language.name(), interpreter.evalo())?.into(),
            ),
        })
    }
}

/// A guide that cannot be had.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GuideError {
    /// The name is neither a guide's nor a file's.
    #[error("there is no guide or file `{0}`; the guides are: {names}", names = Guide::NAMES.join(", "))]
    Unknown(String),
    /// The name is not a method's.
    #[error("the methods are annai and paper")]
    UnknownMethod,
    /// No such guide is built in for this language and method.
    #[error("no `{0}` guide is built in for this language and method; `annai train` makes one")]
    NotShipped(String),
    /// The paper's method was asked of a guide that was not trained for it.
    #[error("`{0}` was not trained with `--method paper`")]
    OtherMethod(String),
    /// A prior was asked for, and the file holds a network.
    #[error("{} holds a network; `annai train --guide pcfg` makes a prior", .0.display())]
    NotAGrammar(PathBuf),
    /// The language that it is for cannot be loaded.
    #[error(transparent)]
    Language(#[from] LanguageError),
    /// A guide file cannot be used.
    #[error("{}: {source}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        source: Box<FileError>,
    },
}

impl GuideError {
    /// Says which file an error is about.
    pub(crate) fn in_file(path: impl AsRef<Path>) -> impl Fn(FileError) -> Self {
        move |source| Self::File { path: path.as_ref().into(), source: source.into() }
    }
}

impl Guide {
    /// The names of the guides. All but `pcfg` are the rows of the paper's table, in its order.
    pub const NAMES: [&str; 6] = ["naive", "heuristic", "pcfg", "program-lstm", "gnn", "lstm"];

    /// The name of the best guide that is built in for `language` and `method`, or else of the
    /// file that was trained for it.
    pub fn default_name(language: &Language, method: Method) -> String {
        let built_in = shipped(language, method).next().map(|(kind, _)| kind.to_string());
        let trained = || Self::path_beside(language).filter(|path| path.exists());
        (built_in.or_else(|| Some(trained()?.display().to_string())))
            .unwrap_or_else(|| "heuristic".into())
    }

    /// Where the guide of a language file is kept by default: `mine.safetensors` for `mine.scm`.
    pub fn path_beside(language: &Language) -> Option<PathBuf> {
        language.path().map(|path| path.with_extension("safetensors"))
    }

    /// The guide with one of the [`Self::NAMES`], or else the one in the file at that path.
    pub fn by_name(name: &str, language: &Language) -> Result<Self, GuideError> {
        Self::for_method(name, language, Method::Annai)
    }

    /// As [`Self::by_name`]. A guide file always works by the method that it was trained with.
    pub fn for_method(name: &str, language: &Language, method: Method) -> Result<Self, GuideError> {
        let built_in = shipped(language, method).find(|(kind, _)| kind.to_string() == name);
        let at_file = GuideError::in_file(name);
        let order = match (name, built_in) {
            ("naive", _) => Order::Interleaving,
            ("heuristic", _) => Order::Constant(language.constant_costs()),
            ("pcfg", _) => match SHIPPED_GRAMMARS.iter().find(|(own, _)| *own == language.name()) {
                Some((_, bytes)) => Order::read(bytes, language).map_err(at_file)?,
                None => Order::Likeliest(Grammar::default()),
            },
            (_, Some((_, bytes))) => Order::read(bytes, language).map_err(at_file)?,
            _ if Self::NAMES.contains(&name) => return Err(GuideError::NotShipped(name.into())),
            _ if !Path::new(name).exists() => return Err(GuideError::Unknown(name.into())),
            _ => read_bytes(name.as_ref())
                .and_then(|bytes| Order::read(&bytes, language))
                .map_err(at_file)?,
        };
        let guide = Self(order);
        let head = guide.network().map(|scorer| scorer.network().config().head);
        if method == Method::Paper && head != Some(method.head()) {
            return Err(GuideError::OtherMethod(name.into()));
        }
        Ok(guide)
    }

    /// The same guide, except that `pcfg` takes `grammar` in place of its own.
    pub(crate) fn with_grammar(self, grammar: Option<&Grammar>) -> Self {
        match (&self.0, grammar) {
            (Order::Likeliest(_), Some(grammar)) => Self(Order::Likeliest(grammar.clone())),
            _ => self,
        }
    }

    /// Whether it is `naive`, which interleaves streams and has no candidates.
    pub fn is_interleaving(&self) -> bool {
        matches!(self.0, Order::Interleaving)
    }

    /// Its network, if it is a learned guide.
    pub fn network(&self) -> Option<&NeuralScorer> {
        if let Order::Learned(scorer) = &self.0 { Some(scorer) } else { None }
    }

    /// The strategy that consults this guide.
    pub fn strategy(&mut self) -> Strategy<'_> {
        match &mut self.0 {
            Order::Interleaving => Strategy::Interleaving,
            Order::Constant(costs) => Strategy::Guided(costs),
            Order::Learned(scorer) => Strategy::Guided(scorer.as_mut()),
            Order::Advised(rater) => Strategy::Advised(rater),
            Order::Likeliest(grammar) => Strategy::Likeliest(grammar),
        }
    }
}

fn shipped(language: &Language, method: Method) -> impl Iterator<Item = (Kind, &'static [u8])> {
    let fitting = SHIPPED
        .into_iter()
        .filter(move |guide| guide.0 == language.name() && guide.2 == method.head());
    fitting.map(|(_, kind, _, bytes)| (kind, bytes))
}
