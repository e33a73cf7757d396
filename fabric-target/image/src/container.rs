//! The bytes around the configuration words: a header, and a checksum.

use weftc_fabric_model::Fabric;

use crate::ImageError;

pub(crate) const VERSION: u32 = 1;
const MAGIC: &[u8; 8] = b"WEFTCFG\0";
const WRITE_BYTES: usize = 12;

/// One write through the configuration port.
pub(crate) type Write = (u32, u64);

pub(crate) fn pack(fabric: &Fabric, arguments: u32, writes: &[Write]) -> Vec<u8> {
    let mut bytes = MAGIC.to_vec();
    bytes.extend(VERSION.to_le_bytes());
    bytes.extend(fabric.identity().0);
    bytes.extend(arguments.to_le_bytes());
    for (address, word) in writes {
        bytes.extend(address.to_le_bytes());
        bytes.extend(word.to_le_bytes());
    }
    bytes.extend(blake3::hash(&bytes).as_bytes());
    bytes
}

/// The addresses and words that an image sends through the configuration port, in order.
pub fn port_writes(fabric: &Fabric, image: &[u8]) -> Result<Vec<(u32, u64)>, ImageError> {
    Ok(unpack(fabric, image)?.1)
}

/// The number of arguments, and the writes.
pub(crate) fn unpack(fabric: &Fabric, image: &[u8]) -> Result<(u32, Vec<Write>), ImageError> {
    let mut rest = image.strip_prefix(MAGIC).ok_or(ImageError::NotAnImage)?;
    let version = u32::from_le_bytes(take(&mut rest)?);
    if version != VERSION {
        return Err(ImageError::Version(version));
    }
    let (mut rest, checksum) = rest.split_last_chunk::<32>().ok_or(ImageError::Damaged)?;
    if blake3::hash(&image[..image.len() - checksum.len()]) != *checksum {
        return Err(ImageError::Damaged);
    }
    if take(&mut rest)? != fabric.identity().0 {
        return Err(ImageError::Foreign(fabric.name()));
    }
    let arguments = u32::from_le_bytes(take(&mut rest)?);
    let mut writes = Vec::with_capacity(rest.len() / WRITE_BYTES);
    while !rest.is_empty() {
        writes.push((u32::from_le_bytes(take(&mut rest)?), u64::from_le_bytes(take(&mut rest)?)));
    }
    Ok((arguments, writes))
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], ImageError> {
    let (field, rest) = bytes.split_first_chunk().ok_or(ImageError::Damaged)?;
    *bytes = rest;
    Ok(*field)
}
