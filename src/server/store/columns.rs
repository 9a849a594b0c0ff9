//! How hashes and times are kept in columns.

use serde::{Serialize, Serializer};
use sqlx::encode::IsNull;
use sqlx::error::BoxDynError;
use sqlx::sqlite::{SqliteTypeInfo, SqliteValueRef};
use sqlx::{Database, Decode, Encode, Sqlite, Type};
use utoipa::ToSchema;

use crate::base::content::Hash;

impl Type<Sqlite> for Hash {
    fn type_info() -> SqliteTypeInfo {
        <str as Type<Sqlite>>::type_info()
    }
}

impl Encode<'_, Sqlite> for Hash {
    fn encode_by_ref(&self, arguments: &mut <Sqlite as Database>::ArgumentBuffer) -> Result<IsNull, BoxDynError> {
        Encode::<Sqlite>::encode(self.to_string(), arguments)
    }
}

impl Decode<'_, Sqlite> for Hash {
    fn decode(value: SqliteValueRef<'_>) -> Result<Self, BoxDynError> {
        Ok(blake3::Hash::from_hex(<&str as Decode<Sqlite>>::decode(value)?)?.into())
    }
}

/// An instant, in UTC.
#[derive(Clone, Copy, Debug, Type, ToSchema)]
#[sqlx(transparent)]
#[schema(value_type = String, format = DateTime)]
pub struct Time(pub i64);

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        jiff::Timestamp::from_millisecond(self.0).map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}
