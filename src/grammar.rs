//! A probabilistic grammar as a prior over the programs of a language.

use std::path::Path;

use annai_guide::{FileError, GrammarFile, Origin, Pcfg, read_bytes};
use annai_kanren::Value;
use annai_synth::{Prior, Production, productions};
use annai_training::Language;

use crate::GuideError;

/// A grammar that has been learned from programs. The default one has seen none, and so finds all
/// forms equally likely.
#[derive(Clone, Debug, Default)]
pub struct Grammar(pub(crate) Pcfg);

impl Grammar {
    /// Counts the forms of one more program of `language`.
    pub fn learn(&mut self, language: &Language, program: &Value) {
        for Production { parent, position, form } in
            productions(program, language.conventions().is_racket)
        {
            if !form.is_empty() {
                self.0.count(&parent, position, &form);
            }
        }
    }

    /// The grammar in a guide file.
    pub fn read(path: &Path, language: &Language) -> Result<Self, GuideError> {
        let file = read_bytes(path).and_then(|bytes| GrammarFile::from_bytes(&bytes));
        let grammar =
            file.and_then(|file| file.map(|it| it.grammar_for(language.name())).transpose());
        let grammar = grammar.map_err(GuideError::in_file(path))?;
        grammar.map(Self).ok_or_else(|| GuideError::NotAGrammar(path.into()))
    }

    /// The contents of its guide file, which records `command`.
    pub fn to_bytes(&self, language: &Language, command: String) -> Result<Vec<u8>, FileError> {
        let origin = Origin { language: language.name().into(), command, ..Origin::default() };
        GrammarFile { grammar: self.0.clone(), origin }.to_bytes()
    }
}

impl Prior for Grammar {
    fn cost(&self, context: Option<(&str, usize)>, form: &str) -> f32 {
        self.0.cost(context, form)
    }

    fn least_cost(&self) -> f32 {
        Pcfg::LEAST_COST
    }
}
