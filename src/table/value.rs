//! What one field of a table holds.

use std::borrow::Cow;
use std::fmt::{self, NumBuffer};

use num_bigint::BigUint;

/// One field. It prints as plain text, with nothing for [`Null`](Self::Null).
#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    /// Not applicable.
    Null,
    /// A whole number.
    Integer(i64),
    /// A count past the range of `Integer`.
    Big(Box<BigUint>),
    /// A fraction, from a query.
    Real(f64),
    /// Text, which every format keeps as text.
    Text(Cow<'a, str>),
}

impl Value<'_> {
    /// The text that `item` prints as.
    pub fn text(item: impl fmt::Display) -> Value<'static> {
        item.to_string().into()
    }

    /// The number, if it is a whole one and not negative.
    pub fn as_count(&self) -> Option<u64> {
        if let Self::Integer(integer) = *self { integer.try_into().ok() } else { None }
    }

    /// The text, if it is text.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The same value, borrowing nothing.
    pub fn into_owned(self) -> Value<'static> {
        match self {
            Self::Null => Value::Null,
            Self::Integer(integer) => Value::Integer(integer),
            Self::Big(big) => Value::Big(big),
            Self::Real(real) => Value::Real(real),
            Self::Text(text) => text.into_owned().into(),
        }
    }

    /// Appends the plain text: [`fmt::Display`] without the formatter's cost.
    #[inline]
    pub fn push_to(&self, out: &mut String) {
        match self {
            Self::Null => {}
            Self::Integer(digit @ 0..10) => out.push(char::from(b'0' + *digit as u8)),
            Self::Integer(integer) => out.push_str(integer.format_into(&mut NumBuffer::new())),
            Self::Big(big) => out.push_str(&big.to_string()),
            Self::Real(real) => out.push_str(&format!("{real:?}")),
            Self::Text(text) => out.push_str(text),
        }
    }
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.push_to(&mut text);
        f.pad(&text)
    }
}

impl From<BigUint> for Value<'_> {
    fn from(count: BigUint) -> Self {
        i64::try_from(&count).map_or_else(|_| Self::Big(Box::new(count)), Self::Integer)
    }
}

macro_rules! from_integers {
    ($($integer:ty),+) => {$(
        impl From<$integer> for Value<'_> {
            #[inline]
            fn from(integer: $integer) -> Self {
                i64::try_from(integer as u64).map_or_else(|_| BigUint::from(integer as u64).into(), Self::Integer)
            }
        }
    )+};
}
from_integers!(bool, u16, u32, u64, usize);

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl<T: Into<Self>> From<Option<T>> for Value<'_> {
    #[inline]
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
