//! A value as the code holds it: its type, its words, and what is known of it while compiling.

use super::coded::Code;
use std::rc::Rc;

use smallvec::SmallVec;

use crate::jit::ir::{Bounds, Word};
use crate::jit::runtime::mask;
use crate::jit::types::{End, Type, split};
use crate::value::{Range, Value};

#[derive(Clone)]
pub(super) struct Typed {
    pub ty: Type,
    pub words: SmallVec<[Word; 3]>,
    /// The value itself, if it is known now.
    pub constant: Option<Value>,
    /// Covers every integer inside a sequence.
    pub items: Bounds,
    /// A tuple's fields, a position's terms or a short list's integers as they were made, with all that was known of them. Or else nothing.
    pub parts: Rc<[Typed]>,
    /// Whether a sequence is known to have been written afresh, so that no `var` owns its words.
    pub is_fresh: bool,
    /// Set on a sequence that was decoded from a key, or made from one by replacing items.
    pub code: Option<Rc<Code>>,
}

impl Typed {
    pub fn new(ty: Type, words: impl IntoIterator<Item = Word>) -> Self {
        Self {
            ty,
            words: words.into_iter().collect(),
            constant: None,
            items: Bounds::ANY,
            parts: Rc::default(),
            is_fresh: false,
            code: None,
        }
    }

    pub fn int(word: impl Into<Word>) -> Self {
        Self::new(Type::Int, [word.into()])
    }

    pub fn bool(word: impl Into<Word>) -> Self {
        Self::new(Type::Bool, [word.into()])
    }

    pub fn tuple(fields: Vec<Typed>) -> Self {
        let ty = Type::Tuple(fields.iter().map(|field| field.ty.clone()).collect());
        let whole = Self::new(ty, fields.iter().flat_map(|field| field.words.clone()));
        Self { parts: fields.into(), ..whole }
    }

    pub fn fresh(self) -> Self {
        Self { is_fresh: true, ..self }
    }

    /// The same fields, as another type that lies in the same way.
    pub fn retyped(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    pub fn fields(&self) -> Vec<Typed> {
        if !self.parts.is_empty() {
            return self.parts.to_vec();
        }
        let field = |(index, (ty, words)): (usize, (&Type, &[Word]))| Typed {
            constant: match &self.constant {
                Some(Value::Record(record)) => record.get_index(index).map(|(_, field)| field.clone()),
                Some(Value::Tuple(fields)) => Some(fields.at(index)),
                _ => None,
            },
            items: self.items,
            ..Typed::new(ty.clone(), words.iter().copied())
        };
        split(self.ty.fields(), &self.words).enumerate().map(field).collect()
    }

    pub fn value(&self) -> Option<Value> {
        match (&self.ty, self.words.first()) {
            (Type::Int, Some(Word::Constant(number))) => Some(Value::Int(*number)),
            (Type::Bool, Some(Word::Constant(truth))) => Some(Value::Bool(*truth != 0)),
            (Type::Char, Some(Word::Constant(code))) => Some(char::from_u32(*code as u32)?.into()),
            (Type::Range(end), _) => {
                let [start, last, step] = [0, 1, 2].map(|at| self.words[at].constant().map(Into::into));
                let last = if *end == End::Open { None } else { Some(last?) };
                Some(Value::Range(Rc::new(Range::new(start?, last, *end != End::Excluded, step?).ok()?)))
            }
            (Type::None, _) => Some(Value::None),
            (Type::Tuple(_), _) => {
                self.fields().iter().map(Typed::value).collect::<Option<Vec<Value>>>().map(Value::tuple)
            }
            (Type::Record(names, _), _) => {
                let fields =
                    names.iter().zip(self.fields()).map(|(name, field)| Some((Rc::clone(name), field.value()?)));
                Some(Value::Record(Rc::new(fields.collect::<Option<_>>()?)))
            }
            (Type::Optional(_), Some(Word::Constant(0))) => Some(Value::None),
            (Type::Optional(_), Some(Word::Constant(_))) => self.fields()[1].value(),
            (Type::Mask, Some(Word::Constant(bits))) => Some(mask::unpack(*bits)),
            _ => self.constant.clone(),
        }
    }
}
