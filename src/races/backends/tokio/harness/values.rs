//! What passes between the net and an adapter: arguments, results, and places to keep things.

use crate::adapter::Adapter;
use std::cell::{RefCell, RefMut};
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::future::{ready, Future};
use std::ops::{Deref, DerefMut};
use std::pin::Pin;

/// An argument, as the net has it. An identity is its number, and a member of an enumeration its name.
#[derive(Clone, Debug)]
pub enum Value {
    Int(i64),
    Bool(bool),
    Text(&'static str),
    List(Vec<Value>),
}

macro_rules! into_value {
    ($($kind:ty => $variant:ident),*) => {$(
        impl From<$kind> for Value {
            fn from(value: $kind) -> Self {
                Value::$variant(value.into())
            }
        }
    )*};
}
into_value!(i32 => Int, i64 => Int, bool => Bool, &'static str => Text);

#[macro_export]
macro_rules! list {
    ($($item:expr),* $(,)?) => { $crate::pathwise::Value::List(vec![$($item.into()),*]) };
}

#[diagnostic::on_unimplemented(message = "an adapter's method cannot take a `{Self}` from the net")]
pub trait Argument: Sized {
    fn from_value(value: &Value) -> Option<Self>;
}

macro_rules! argument {
    ($variant:ident: $($kind:ty),*) => {$(
        impl Argument for $kind {
            fn from_value(value: &Value) -> Option<Self> {
                let Value::$variant(inner) = value else { return None };
                (*inner).try_into().ok()
            }
        }
    )*};
}
argument!(Int: i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);
argument!(Bool: bool);
argument!(Text: &'static str, String);

impl<T: Argument> Argument for Vec<T> {
    fn from_value(value: &Value) -> Option<Self> {
        let Value::List(items) = value else { return None };
        items.iter().map(T::from_value).collect()
    }
}

/// A call's refusal, by the name that the net has for it. `?` makes one of any error, from the first word
/// of its `Debug` text.
pub struct Refusal(pub String);

impl<E: Debug> From<E> for Refusal {
    fn from(error: E) -> Self {
        let text = format!("{error:?}");
        let word = text.split(|c: char| !c.is_alphanumeric() && c != '_').find(|word| !word.is_empty());
        Refusal(word.unwrap_or("Err").to_owned())
    }
}

pub type Outcome<T = ()> = Result<T, Refusal>;

/// The value has been moved, or another call has borrowed it.
#[derive(Debug)]
pub struct Unavailable;

/// A result as a trace has it.
#[diagnostic::on_unimplemented(message = "an adapter's method cannot give a `{Self}` to the net")]
pub trait Shown {
    fn shown(self) -> Outcome<String>;
}

macro_rules! shown {
    ($($kind:ty),*) => {$(
        impl Shown for $kind {
            fn shown(self) -> Outcome<String> {
                Ok(self.to_string())
            }
        }
    )*};
}
shown!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, char, &str, String);

impl Shown for () {
    fn shown(self) -> Outcome<String> {
        Ok("ok".into())
    }
}

impl Shown for bool {
    fn shown(self) -> Outcome<String> {
        Ok(if self { "True" } else { "False" }.into())
    }
}

impl<T: Shown> Shown for Option<T> {
    fn shown(self) -> Outcome<String> {
        self.map_or(Ok("None".into()), T::shown)
    }
}

impl<T: Shown, E: Into<Refusal>> Shown for Result<T, E> {
    fn shown(self) -> Outcome<String> {
        self.map_err(E::into)?.shown()
    }
}

impl<T: Shown> Shown for Vec<T> {
    fn shown(self) -> Outcome<String> {
        let items: Outcome<Vec<_>> = self.into_iter().map(T::shown).collect();
        Ok(format!("[{}]", items?.join(", ")))
    }
}

macro_rules! tuple {
    ($($kind:ident $name:ident),*) => {
        impl<$($kind: Argument),*> Argument for ($($kind,)*) {
            fn from_value(value: &Value) -> Option<Self> {
                let Value::List(items) = value else { return None };
                let [$($name),*] = items.as_slice() else { return None };
                Some(($($kind::from_value($name)?,)*))
            }
        }

        impl<$($kind: Shown),*> Shown for ($($kind,)*) {
            fn shown(self) -> Outcome<String> {
                let ($($name,)*) = self;
                vec![$($name.shown()),*].shown()
            }
        }
    };
}
tuple!(A a, B b);
tuple!(A a, B b, C c);
tuple!(A a, B b, C c, D d);

pub type Pending<'a> = Pin<Box<dyn Future<Output = Outcome<String>> + 'a>>;

/// `How` keeps the two implementations apart, so that a method may be plain or `async`.
#[diagnostic::on_unimplemented(message = "an adapter's method cannot give a `{Self}` to the net")]
pub trait Finish<'a, How> {
    fn pending(self) -> Pending<'a>;
}

impl<'a, T: Shown> Finish<'a, ()> for T {
    fn pending(self) -> Pending<'a> {
        Box::pin(ready(self.shown()))
    }
}

impl<'a, T: Shown, F: Future<Output = T> + 'a> Finish<'a, [T; 0]> for F {
    fn pending(self) -> Pending<'a> {
        Box::pin(async move { self.await.shown() })
    }
}

pub fn finish<'a, How>(result: impl Finish<'a, How>) -> Pending<'a> {
    result.pending()
}

/// What `set_up` may return.
#[diagnostic::on_unimplemented(message = "set_up must return `Self` or `Outcome<Self>`, and not `{Self}`")]
pub trait Made {
    fn made(self) -> Outcome<Adapter>;
}

impl Made for Adapter {
    fn made(self) -> Outcome<Adapter> {
        Ok(self)
    }
}

impl<E: Into<Refusal>> Made for Result<Adapter, E> {
    fn made(self) -> Outcome<Adapter> {
        self.map_err(E::into)
    }
}

/// Keeps what calls make, such as permits, by the net's number for each.
pub struct Pool<T>(RefCell<BTreeMap<u32, T>>);

impl<T> Pool<T> {
    pub fn new() -> Self {
        Pool(RefCell::new(BTreeMap::new()))
    }

    pub fn put(&self, number: u32, value: T) -> Outcome {
        self.0.borrow_mut().insert(number, value);
        Ok(())
    }

    pub fn take(&self, number: u32) -> Outcome<T> {
        Ok(self.0.borrow_mut().remove(&number).ok_or(Unavailable)?)
    }

    /// The value is out of the pool until the loan is dropped, as it is when its call is cancelled.
    pub fn lend(&self, number: u32) -> Outcome<Loan<'_, T>> {
        Ok(Loan { value: Some(self.take(number)?), number, pool: self })
    }

    /// Whether it holds of each value that is not lent.
    pub fn all(&self, test: impl Fn(&T) -> bool) -> bool {
        self.0.borrow().values().all(test)
    }
}

pub struct Loan<'a, T> {
    value: Option<T>,
    number: u32,
    pool: &'a Pool<T>,
}

impl<T> Deref for Loan<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.as_ref().expect("a loan has its value until it is dropped")
    }
}

impl<T> DerefMut for Loan<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.value.as_mut().expect("a loan has its value until it is dropped")
    }
}

impl<T> Drop for Loan<'_, T> {
    fn drop(&mut self) {
        self.pool.0.borrow_mut().extend(self.value.take().map(|value| (self.number, value)));
    }
}

/// Keeps a value whose methods take `&mut self` or `self`.
pub struct Slot<T>(RefCell<Option<T>>);

impl<T> Slot<T> {
    pub fn new(value: T) -> Self {
        Slot(RefCell::new(Some(value)))
    }

    pub fn get(&self) -> Outcome<RefMut<'_, T>> {
        let held = self.0.try_borrow_mut().map_err(|_| Unavailable)?;
        Ok(RefMut::filter_map(held, Option::as_mut).map_err(|_| Unavailable)?)
    }

    pub fn take(&self) -> Outcome<T> {
        Ok(self.0.try_borrow_mut().map_err(|_| Unavailable)?.take().ok_or(Unavailable)?)
    }
}
