//! How values cross to JavaScript and back. Their TypeScript types are generated from those in Rust.

use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use tsify::{Ts, Tsify};
use wasm_bindgen::JsError;

/// An exception means that the engine is broken.
pub type Fallible<T> = Result<T, JsError>;

pub type Js<T> = Fallible<Ts<T>>;

pub fn to_js<T: Serialize + Tsify>(value: T) -> Js<T> {
    Ok(Ts::new_unchecked(value.serialize(&Serializer::new().serialize_maps_as_objects(true))?))
}

pub fn option_to_js<T: Serialize + Tsify>(value: Option<T>) -> Fallible<Option<Ts<T>>> {
    value.map(to_js).transpose()
}

#[cfg(feature = "workbench")]
pub fn list_to_js<T: Serialize + Tsify>(values: Vec<T>) -> Fallible<Vec<Ts<T>>> {
    values.into_iter().map(to_js).collect()
}

#[cfg(any(feature = "workbench", not(feature = "source")))]
pub fn from_js<T: serde::de::DeserializeOwned + Tsify>(value: Ts<T>) -> Fallible<T> {
    Ok(serde_wasm_bindgen::from_value(value.into())?)
}

/// Declares types that hold a value or else the user's mistake, as `{ Ok: Value } | { Err: string }`.
/// A binding cannot be generic, so each needs a name.
macro_rules! replies {
    ($($name:ident($value:ty)),* $(,)?) => {$(
        #[derive(serde::Serialize, tsify::Tsify)]
        pub struct $name(Result<$value, String>);

        impl<Mistake: ToString> From<Result<$value, Mistake>> for $name {
            fn from(result: Result<$value, Mistake>) -> Self {
                Self(result.map_err(|mistake| mistake.to_string()))
            }
        }
    )*};
}

pub(super) use replies;
