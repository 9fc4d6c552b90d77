//! The shape of the image that an intrinsic works on.

use super::{Index, Instr, Shader, Text};

#[derive(Clone, Copy, Debug)]
pub struct ImageGeometry {
    /// The components of `image_size`, without the layers.
    pub axes: u8,
    pub is_array: bool,
    pub is_cube: bool,
    pub is_multisampled: bool,
    /// The coordinates of an input attachment count from the pixel that is being shaded.
    pub is_attachment: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImageError {
    #[error("the dump does not give its image's dimension")]
    NoDimension,
    #[error("a `{0}` image has no size to compare with")]
    NoSize(Text),
}

impl ImageGeometry {
    pub const CUBE_FACES: u8 = 6;

    /// Of an image that has a size, which an input attachment has not.
    pub fn of(shader: &Shader, access: &Instr) -> Result<Self, ImageError> {
        // Old dumps give the dimension only in the image's type, as in `uimage2DMSArray`.
        let from_type = || {
            let (_, kind) =
                shader[access.srcs.first()?.value].deref()?.ty.name.split_once("image")?;
            Some((kind.trim_end_matches("Array"), kind.ends_with("Array")))
        };
        let indices = access.indices();
        let from_indices = indices
            .word(Index::ImageDim)
            .map(|dimension| (dimension, indices.word(Index::ImageArray) == Some("true")));
        let (dimension, is_array) =
            from_indices.or_else(from_type).ok_or(ImageError::NoDimension)?;
        let axes = match dimension {
            "1D" | "Buf" | "Buffer" => 1,
            "2D" | "Rect" | "2DRect" | "2D-MSAA" | "2DMS" | "External" | "Cube" => 2,
            "3D" => 3,
            _ => return Err(ImageError::NoSize(dimension.into())),
        };
        Ok(Self {
            axes,
            is_array,
            is_cube: dimension == "Cube",
            is_multisampled: dimension.contains("MS"),
            is_attachment: false,
        })
    }

    pub fn of_attachment(access: &Instr) -> Option<Self> {
        let samples = access.indices().word(Index::ImageDim)?.strip_prefix("Subpass")?;
        let is_multisampled = !samples.is_empty();
        Some(Self {
            axes: 2,
            is_array: false,
            is_cube: false,
            is_multisampled,
            is_attachment: true,
        })
    }

    /// How many coordinates pick a texel. A cube's third counts faces.
    pub fn coordinates(self) -> u8 {
        self.axes + u8::from(self.is_array || self.is_cube)
    }
}
