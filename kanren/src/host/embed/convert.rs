//! Conversions between Rust's values and [`Value`]. Sequences and tuples are lists.

use num_bigint::BigInt;

use crate::data::{Atom, Number, Value};
use crate::host::excerpt;

/// A type that can be read from a term, by [`Value::to`].
pub trait FromValue: Sized {
    /// The value that `value` stands for, if it has the right shape.
    fn from_value(value: &Value) -> Option<Self>;
}

/// A term that does not have the shape of the type that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{found}` does not convert to {expected}")]
pub struct ConversionError {
    /// The name of the type.
    pub expected: &'static str,
    /// The start of the term's written form.
    pub found: String,
}

impl Value {
    /// The term as a Rust value. A `String` is read from a string or a symbol.
    ///
    /// ```
    /// use annai_kanren::Value;
    ///
    /// let value = Value::from(vec![(1, true), (2, false)]);
    /// assert_eq!(value.to_string(), "((1 #t) (2 #f))");
    /// assert_eq!(value.to::<Vec<(u8, bool)>>()?, [(1, true), (2, false)]);
    /// assert!(value.to::<Vec<String>>().is_err());
    /// # Ok::<(), annai_kanren::ConversionError>(())
    /// ```
    pub fn to<T: FromValue>(&self) -> Result<T, ConversionError> {
        let expected = std::any::type_name::<T>();
        T::from_value(self).ok_or_else(|| ConversionError { expected, found: excerpt(self) })
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Value {
            #[inline]
            fn from(integer: $integer) -> Self {
                let large = |_| Number::from(BigInt::from(integer));
                i64::try_from(integer).map_or_else(large, Number::from).into()
            }
        }

        impl FromValue for $integer {
            fn from_value(value: &Value) -> Option<Self> {
                Number::from_value(value)?.to_integer()?.try_into().ok()
            }
        }
    )*};
}

integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

macro_rules! atoms {
    ($($variant:ident: $type:ty),*) => {$(
        impl From<$type> for Value {
            #[inline]
            fn from(content: $type) -> Self {
                Self::Atom(Atom::$variant(content))
            }
        }

        impl FromValue for $type {
            fn from_value(value: &Value) -> Option<Self> {
                let Value::Atom(Atom::$variant(content)) = value else { return None };
                Some(content.to_owned())
            }
        }
    )*};
}

atoms!(Boolean: bool, Character: char, Number: Number);

macro_rules! tuples {
    ($(($($type:ident $item:ident),+))*) => {$(
        impl<$($type: Into<Value>),+> From<($($type,)+)> for Value {
            fn from(($($item,)+): ($($type,)+)) -> Self {
                Self::list([$($item.into()),+])
            }
        }

        impl<$($type: FromValue),+> FromValue for ($($type,)+) {
            fn from_value(value: &Value) -> Option<Self> {
                let [$($item),+] = value.as_list()?[..] else { return None };
                Some(($($type::from_value($item)?,)+))
            }
        }
    )*};
}

tuples!((A a, B b) (A a, B b, C c) (A a, B b, C c, D d) (A a, B b, C c, D d, E e));

impl From<f64> for Value {
    fn from(float: f64) -> Self {
        Number::from(float).into()
    }
}

impl FromValue for f64 {
    fn from_value(value: &Value) -> Option<Self> {
        Some(Number::from_value(value)?.to_float())
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::string(text)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::string(&text)
    }
}

impl FromValue for String {
    fn from_value(value: &Value) -> Option<Self> {
        let Value::Atom(Atom::String(text) | Atom::Symbol(text)) = value else { return None };
        Some(text.to_string())
    }
}

impl<T: Into<Self>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::list(items.into_iter().map(T::into))
    }
}

impl<T: Into<Self>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        Self::list(items.map(T::into))
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: &Value) -> Option<Self> {
        value.as_list()?.into_iter().map(T::from_value).collect()
    }
}

impl FromValue for Value {
    fn from_value(value: &Value) -> Option<Self> {
        Some(value.clone())
    }
}
